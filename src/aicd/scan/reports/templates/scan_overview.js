// The overview: a table for each view, which can be sorted, searched and paged.

const data = JSON.parse(find("#data").textContent);
const ROWS_IN_PAGE = 25;
const VERDICTS = ["likely-machine", "uncertain", "likely-human", "skipped"];
const collator = new Intl.Collator(undefined, { numeric: true });

const count = (value) => value.toLocaleString("en");
const COLUMNS = {
  name: { isText: true },
  language: { title: "Language", isText: true },
  verdict: { title: "Verdict", isText: true, show: badge, rank: (verdict) => VERDICTS.indexOf(verdict) },
  reason: { title: "Note", isText: true },
  score: { title: "Score", show: (score) => score.toFixed(3) },
  files: { title: "Files", show: count },
  judged_files: { title: "Judged", show: count },
  flagged_files: { title: "Flagged files", show: count },
  lines: { title: "Lines", show: count },
  share: { title: "Flagged lines", show: (share) => `${(100 * share).toFixed(1)}%` },
};
const SHARES = ["name", "judged_files", "flagged_files", "lines", "share"];
const VIEWS = {
  submissions: {
    title: "Submission",
    columns: ["name", "verdict", "reason", "files", "judged_files", "lines", "share"],
    sort: "verdict",
    holds: (row, file) => file.submission === row.name,
  },
  files: { title: "File", columns: ["name", "language", "verdict", "reason", "score", "lines", "share"], sort: "verdict" },
  folders: {
    title: "Folder",
    columns: SHARES,
    sort: "share",
    holds: (row, file) => row.name === "." || file.name.startsWith(`${row.name}/`),
  },
  languages: { title: "Language", columns: SHARES, sort: "share", holds: (row, file) => file.language === row.name },
  skipped: {
    title: "Reason",
    columns: ["name", "files"],
    sort: "files",
    holds: (row, file) => file.verdict === "skipped" && file.reason.split(": ")[0] === row.name,
  },
};
const state = {};

function openView(view, scope = null) {
  Object.assign(state, { view, scope, page: 0, sort: VIEWS[view].sort, reversed: false });
  find("#search").value = "";
  find("#file").hidden = true;
  const first = view === "files" && shownRows()[0];
  first ? openFile(first) : draw();
}

function openFile(file) {
  state.file = file;
  showFile(file);
  draw();
}

function openRow(row) {
  const { title, holds } = VIEWS[state.view];
  if (holds) return openView("files", { label: `${title}: ${row.name}`, holds: (file) => holds(row, file) });
  openFile(row);
  find("#file").scrollIntoView();
}

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function shownRows() {
  const words = folded(find("#search").value).split(/\s+/).filter(Boolean);
  const matches = (row) => {
    row.text ??= folded([row.name, row.submission, row.language, row.verdict, row.reason].join(" "));
    return words.every((word) => row.text.includes(word));
  };
  const { isText, rank } = COLUMNS[state.sort];
  const compare = (a, b) => (rank ? rank(a) - rank(b) : isText ? collator.compare(a, b) : b - a);
  const order = ({ [state.sort]: a }, { [state.sort]: b }) =>
    a === null || b === null ? (a === null) - (b === null) : compare(a, b) * (state.reversed ? -1 : 1);
  return data[state.view].filter((row) => (!state.scope || state.scope.holds(row)) && (!words.length || matches(row))).sort(order);
}

function heading(key) {
  const { title = VIEWS[state.view].title, isText } = COLUMNS[key];
  const sort = () => update({ sort: key, reversed: state.sort === key && !state.reversed, page: 0 });
  const cell = element("th", isText ? "text" : "", button("", title, sort));
  if (state.sort === key) cell.setAttribute("aria-sort", Boolean(isText) === state.reversed ? "descending" : "ascending");
  return cell;
}

function cell(row, key) {
  const { isText, show = String } = COLUMNS[key];
  const content = key === "name" ? button("link", row.name, () => openRow(row)) : row[key] === null ? "" : show(row[key]);
  return element("td", key === "reason" ? "text soft" : isText ? "text" : "", content);
}

function draw() {
  const { columns } = VIEWS[state.view];
  const rows = shownRows();
  const first = state.page * ROWS_IN_PAGE;
  const page = rows.slice(first, first + ROWS_IN_PAGE);
  const line = (row) => element("tr", row === state.file ? "open" : "", columns.map((key) => cell(row, key)));
  find("#overview thead").replaceChildren(element("tr", "", columns.map(heading)));
  find("#overview tbody").replaceChildren(...page.map(line));
  find("#range").textContent = rows.length ? `${count(first + 1)}\u2013${count(first + page.length)} of ${count(rows.length)}` : "Nothing to show.";
  find(".paging").hidden = rows.length > 0 && rows.length <= ROWS_IN_PAGE;
  find("#previous").disabled = first === 0;
  find("#next").disabled = first + page.length >= rows.length;
  find("#scope").hidden = !state.scope;
  find("#scope span").textContent = state.scope?.label ?? "";
  for (const tab of find("#tabs").children) tab.setAttribute("aria-pressed", tab.dataset.view === state.view);
}

function update(changes) {
  Object.assign(state, changes);
  draw();
}

const views = Object.keys(VIEWS).filter((view) => data[view].length || view === "files");
for (const view of views) {
  const tab = button("", view[0].toUpperCase() + view.slice(1), () => openView(view));
  tab.dataset.view = view;
  find("#tabs").append(tab);
}
find("#search").oninput = () => update({ page: 0 });
find("#previous").onclick = () => update({ page: state.page - 1 });
find("#next").onclick = () => update({ page: state.page + 1 });
find("#scope button").onclick = () => openView("files");
openView(views[0]);
