"use strict";
const table = document.getElementById("class");
const rows = [...table.tBodies[0].rows];
const search = document.getElementById("search");
const show = document.getElementById("show");

// So that "zoe" finds Zoë.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const nameOf = (row) => row.querySelector("a").textContent;
const words = new Map(rows.map((row) => [row, plain(`${nameOf(row)} ${row.cells[1].textContent} ${row.dataset.has}`)]));

function filter() {
  const wanted = plain(search.value).split(/\s+/);
  for (const row of rows) {
    const chosen = !show.value || row.dataset.has.split("|").includes(show.value);
    row.hidden = !(chosen && wanted.every((word) => words.get(row).includes(word)));
  }
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = count < rows.length ? `Showing ${count} of ${rows.length}.` : "";
}

function sort(head) {
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const text = (row) => (head.cellIndex ? row.cells[head.cellIndex].textContent : nameOf(row));
  const number = (row) => parseFloat(text(row)) + 1 || 0;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = head.classList.contains("number")
    ? (a, b) => number(a) - number(b)
    : (a, b) => collator.compare(text(a), text(b));
  table.tBodies[0].replaceChildren(...[...rows].sort((a, b) => sign * compare(a, b)));
}

for (const head of table.tHead.rows[0].cells) head.addEventListener("click", () => sort(head));
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", () => {
    [show.value, search.value] = [link.dataset.show, ""];
    filter();
  });
}
search.addEventListener("input", filter);
show.addEventListener("change", filter);
// The browser fills the controls in again when it comes back from a student's page.
addEventListener("pageshow", filter);
document.querySelector(".controls").hidden = false;
