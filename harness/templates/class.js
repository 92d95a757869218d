"use strict";
const byId = (id) => document.getElementById(id);
// The address of the class's folder. Every page but the class's own lies one folder down.
const root = new URL(byId("class") ? "." : "..", location).href;

// What this tab remembers of this class. A browser may refuse to keep anything.
function recall(key, otherwise) {
  try {
    return JSON.parse(sessionStorage.getItem(root + key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}
function remember(key, value) {
  try {
    sessionStorage.setItem(root + key, JSON.stringify(value));
  } catch {}
}

// Next and previous follow the table as it was last sorted and filtered.
const order = recall("order", []);
const here = order.indexOf(location.origin === "null" ? location.href.split(/[?#]/)[0] : location.origin + location.pathname);
if (here >= 0 && document.querySelector("nav[data-students]")) {
  for (const [id, link] of [["previous", order[here - 1]], ["next", order[here + 1]]]) {
    if (link) byId(id).href = link;
    else byId(id).removeAttribute("href");
  }
  byId("position").textContent = `${here + 1} of ${order.length} in the table`;
}

const press = (id) => () => byId(id)?.click();
const keys = { n: press("next"), j: press("next"), p: press("previous"), k: press("previous") };
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping && event.key === "Escape") event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
