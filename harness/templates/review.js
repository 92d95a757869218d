// Saves each form as it changes, one request at a time, and keeps what is needed to undo that.
const forms = [...document.querySelectorAll("form.decision")];
const states = new Map(forms.map((form) => [form, JSON.parse(form.dataset.state)]));
const fieldsOf = (form) => [...form.elements].filter((field) => field.name);
const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? "true" : "") : field.value.trim());
const valuesOf = (form) => ({ ...states.get(form).was, ...Object.fromEntries(fieldsOf(form).map((field) => [field.name, valueOf(field)])) });
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
// By form, its values when it was last saved.
const settled = new Map(forms.map((form) => [form, valuesOf(form)]));
const isChanged = (form) => !same(valuesOf(form), settled.get(form));
let queue = Promise.resolve();

function say(text, isProblem = false) {
  byId("status").textContent = text;
  byId("status").className = isProblem ? "fail" : "";
  byId("undo").hidden = !recall("undo", []).length;
}

// Gives what the file holds now, or nothing if the change was refused.
async function send(change) {
  say("Saving…");
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${root}decide`, { method: "POST", headers, body: JSON.stringify(change) });
    if (response.ok) return await response.json();
    say(`Not saved: ${await response.text()}`, true);
  } catch {
    say("Not saved: `harness review` does not answer. Start it again, and open the address that it prints.", true);
  }
}

// Brings the scores on this page up to date, and leaves the forms alone.
async function follow() {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  for (const part of document.querySelectorAll("[data-follows]")) part.replaceWith(page.getElementById(part.id) ?? part);
  dispatchEvent(new Event("followed"));
}

// The Save button sends a form that has not changed too. That confirms a decision for changed files.
async function save(form, isAsked) {
  if (!isAsked && !isChanged(form)) return;
  const [state, now] = [states.get(form), valuesOf(form)];
  const stored = await send({ ...state, now });
  form.classList.toggle("refused", !stored);
  if (!stored) return;
  if (!same(stored.now, state.was)) {
    const back = { subject: state.subject, was: stored.now, now: state.was };
    remember("undo", [...recall("undo", []), { back, page: location.href.split("#")[0] }]);
  }
  state.was = stored.now;
  settled.set(form, now);
  await follow().catch(() => {});
  say(stored.problem ? `Saved, but ${stored.problem}` : "Saved.", Boolean(stored.problem));
}

// A field that loses the focus is saved, so the page must not change under a click that is still held.
let released = Promise.resolve();
addEventListener("pointerdown", ({ target, button }) => {
  if (button || !target.closest?.("a[href]")) return;
  released = new Promise((resolve) => {
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(resolve), { once: true });
  });
});
const inTurn = (work) => (queue = queue.then(() => released).then(work).catch((error) => say(String(error), true)));

// Leaves the page only once all that was typed is saved.
function leave(address) {
  forms.forEach((form) => inTurn(() => save(form)));
  inTurn(() => address && !forms.some(isChanged) && location.assign(address));
}

async function undo() {
  const steps = recall("undo", []);
  const step = steps.pop();
  if (!step) return say("There is nothing to undo.");
  remember("undo", steps);
  if (!(await send(step.back))) return;
  remember("said", "Undone.");
  forms.forEach((form) => settled.set(form, valuesOf(form)));
  if (location.href.split("#")[0] === step.page) location.reload();
  else location.assign(step.page);
}

for (const form of forms) {
  form.addEventListener("change", () => inTurn(() => save(form)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    inTurn(() => save(form, true));
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    leave(byId("next")?.href);
  });
}
addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href]:not([href^='#'], [target])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || !forms.some(isChanged)) return;
  event.preventDefault();
  leave(link.href);
});
addEventListener("beforeunload", (event) => forms.some(isChanged) && event.preventDefault());
// A page that the browser kept would show old values.
addEventListener("pageshow", (event) => event.persisted && location.reload());
byId("undo").addEventListener("click", () => inTurn(undo));
Object.assign(keys, { u: () => inTurn(undo), e: () => forms[0] && fieldsOf(forms[0])[0].focus() });
say(recall("said", ""));
remember("said", "");
