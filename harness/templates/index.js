// Sorts and filters the table of students.
const table = byId("class");
const heads = [...table.tHead.rows[0].cells];
const view = recall("view", { column: 0, sign: 1, search: "", show: "" });
// A browser needs seconds to lay out thousands of rows.
const FIRST_ROWS = 400;
const collator = new Intl.Collator(undefined, { numeric: true });

// So that "zoe" finds Zoë.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const linkOf = (row) => row.cells[0].firstElementChild;

function sort() {
  heads.forEach((head) => head.removeAttribute("aria-sort"));
  heads[view.column].setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[view.column];
    return { row, number: cell.dataset.number, text: cell.textContent, name: linkOf(row).textContent };
  });
  const byName = (a, b) => collator.compare(a.name, b.name);
  const byColumn = (a, b) => (a.number ? a.number - b.number : collator.compare(a.text, b.text));
  keyed.sort((a, b) => view.sign * (view.column ? byColumn(a, b) : byName(a, b)) || byName(a, b));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

function filter() {
  const rows = [...table.tBodies[0].rows];
  const wanted = plain(view.search).split(/\s+/);
  const shown = rows.filter((row) => {
    const name = plain(`${linkOf(row).textContent} ${row.dataset.name}`);
    const isChosen = !view.show || row.dataset.has.split("|").includes(view.show);
    return isChosen && wanted.every((word) => name.includes(word));
  });
  const drawn = new Set(view.isWhole ? shown : shown.slice(0, FIRST_ROWS));
  rows.forEach((row) => (row.hidden = !drawn.has(row)));
  byId("more").hidden = drawn.size === shown.length;
  byId("more").textContent = `Show the other ${shown.length - drawn.size}`;
  byId("shown").textContent = shown.length < rows.length ? `Showing ${shown.length} of ${rows.length}.` : "";
  remember("view", view);
  remember("order", shown.map((row) => linkOf(row).href));
}

function choose(search, show) {
  [byId("search").value, byId("show").value] = [search, show];
  // A choice that the class no longer offers leaves the list empty.
  byId("show").value ||= "";
  Object.assign(view, { search, show: byId("show").value });
  filter();
}

heads.forEach((head, column) => head.addEventListener("click", () => {
  Object.assign(view, { column, sign: view.column === column ? -view.sign : 1 });
  sort();
  filter();
}));
addEventListener("click", ({ target }) => target.dataset?.show && choose("", target.dataset.show));
for (const id of ["search", "show"]) {
  byId(id).addEventListener("input", () => choose(byId("search").value, byId("show").value));
}
function showAll() {
  view.isWhole = true;
  filter();
}
byId("more").addEventListener("click", showAll);
addEventListener("beforeprint", showAll);
function restore() {
  sort();
  choose(view.search, view.show);
}
restore();
addEventListener("followed", restore);
document.querySelector(".controls").hidden = false;
