// Tracks the reader's place in the report. It is kept in the URL, so that Back, reload and bookmarks keep the place.

const PLACE_KEYS = ["view", "of", "name", "search", "sort", "reversed", "page", "file"];
const views = Object.keys(VIEWS).filter((view) => data[view].length || view === "files");
// A scan of a few paths is titled with their names, which may be students'.
const title = document.title;
const isClass = views[0] === "submissions";

function readPlace() {
  const asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const view = views.includes(asked.view) ? asked.view : views[0];
  const scope = view === "files" && views.includes(asked.of) && VIEWS[asked.of].holds && data[asked.of].find((row) => row.name === asked.name);
  return {
    view,
    ...(scope && { of: asked.of, name: asked.name, scope }),
    search: asked.search ?? "",
    sort: VIEWS[view].columns.includes(asked.sort) ? asked.sort : undefined,
    reversed: Boolean(asked.reversed),
    page: Math.max(parseInt(asked.page) || 0, 0),
    file: asked.file,
  };
}

let place = readPlace();

/** Notes the focus and the scroll position in the history, for the return to this place. */
function remember() {
  history.replaceState({ focus: document.activeElement?.dataset.focus, top: scrollY }, "");
}

function focusOn(key) {
  const target = [...document.querySelectorAll("[data-focus]")].find((it) => it.dataset.focus === key);
  target?.focus({ preventScroll: true });
  return target;
}

/** Moves to a place. `isStep` adds a history entry for Back; a sort or a keystroke replaces the current one. */
function go(next, { isStep = true, focus } = {}) {
  const address = `#${new URLSearchParams(PLACE_KEYS.filter((key) => next[key]).map((key) => [key, next[key]]))}`;
  const focused = document.activeElement?.dataset.focus;
  if (isStep) remember();
  history[isStep ? "pushState" : "replaceState"](null, "", address);
  place = readPlace();
  draw();
  const target = focusOn(focus ?? focused);
  if (focus) target?.scrollIntoView();
}

function openRow(row) {
  if (place.view === "files") go({ ...place, file: row.name }, { focus: "file" });
  else go({ view: "files", of: place.view, name: row.name }, { focus: "scope" });
}

function search(text) {
  // From within one student's work, a search is for another student.
  const leaves = place.of === "submissions";
  const next = leaves ? { view: "submissions" } : place;
  go({ ...next, search: text, page: 0, file: undefined }, { isStep: leaves || !place.search });
}

let drawn = {};

function draw(everyRow = false) {
  const rows = shownRows(place);
  // Only a file among the rows can be open, so that a search never leaves another's code in view.
  const asked = rows.find((row) => row.name === place.file);
  const opensFirst = place.of === "submissions" || !isClass;
  const file = place.view === "files" ? (asked ?? (opensFirst ? rows[0] : undefined)) : undefined;
  const student = place.of === "submissions" ? place.scope : file && data.submissions.find((it) => it.name === file.submission);
  drawTable(rows, place, file, everyRow);
  if (find("#search").value !== place.search) find("#search").value = place.search;
  // The opening names students, so it is hidden during a search for one of them.
  find("#whole").hidden = Boolean(student || (isClass && place.search));
  // On paper, one student's code comes with their name on every page, and without a list of the others.
  document.title = student?.name ?? title;
  find("h1").classList.toggle("other", Boolean(student));
  document.body.classList.toggle("among-others", Boolean(student) && place.of !== "submissions");
  document.documentElement.style.setProperty("--running-name", JSON.stringify(student?.name ?? ""));
  find("#scope").hidden = !place.scope;
  find("#scope span").textContent = place.scope ? `${VIEWS[place.of].title}: ${place.name}` : "";
  find("#standing").hidden = place.of !== "submissions";
  for (const tab of find("#tabs").children) {
    tab.setAttribute("aria-pressed", tab.dataset.view === (place.of === "submissions" ? place.of : place.view));
  }
  if (student !== drawn.student) {
    for (const part of ["standing", "dossier"]) find(`#${part}`).replaceChildren(...copyOf(`#${part}-${data.submissions.indexOf(student)}`));
  }
  if (file !== drawn.file) showFile(file);
  drawn = { student, file };
}

function arrive() {
  place = readPlace();
  draw();
  const { focus, top } = history.state ?? {};
  if (top === undefined) return focusOn(place.file ? "file" : place.scope && "scope")?.scrollIntoView();
  if (focus) focusOn(focus);
  scrollTo(0, top);
}

for (const view of views) {
  const tab = button("", view[0].toUpperCase() + view.slice(1), () => go({ view }), `tab ${view}`);
  tab.dataset.view = view;
  find("#tabs").append(tab);
}
for (const [id, step, other] of [["previous", -1, "next"], ["next", 1, "previous"]]) {
  find(`#${id}`).onclick = () => {
    go({ ...place, page: place.page + step });
    if (find(`#${id}`).disabled) focusOn(other);
  };
}
find("#search").dataset.focus = "search";
find("#search").oninput = (event) => search(event.target.value);
find("#scope button").onclick = () => go({ view: place.of === "submissions" ? place.of : "files" }, { focus: "search" });
addEventListener("click", (event) => event.target.closest("a") && remember());

// The rows are drawn by this script, so the browser can't restore the scroll position by itself.
history.scrollRestoration = "manual";
let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(remember, 100);
});
addEventListener("beforeunload", remember);
addEventListener("popstate", arrive);
addEventListener("beforeprint", () => {
  draw(true);
  for (const details of document.querySelectorAll("#dossier details, #closest, #method")) details.open = true;
});
addEventListener("afterprint", () => draw());
matchMedia("print").addEventListener("change", (event) => draw(event.matches));
arrive();
