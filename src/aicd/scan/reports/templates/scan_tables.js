// The overview: a table for each view, which can be sorted, searched and paged.

const unpacked = ([header, ...rows]) => rows.map((row) => Object.fromEntries(header.map((key, at) => [key, row[at]])));
const data = Object.fromEntries(Object.entries(stored("data")).map(([view, table]) => [view, unpacked(table)]));
const ROWS_IN_PAGE = 25;
const VERDICTS = ["likely-machine", "uncertain", "likely-human", "skipped"];
const collator = new Intl.Collator(undefined, { numeric: true });

const count = (value) => value.toLocaleString("en");
const COLUMNS = {
  rank: { title: "Rank", show: count, rank: (place) => place },
  name: { isText: true },
  found: { title: "Found", isText: true },
  language: { title: "Language", isText: true },
  verdict: { title: "Verdict", isText: true, show: (_, row) => badge(row), rank: (verdict) => VERDICTS.indexOf(verdict) },
  predicted_class: { title: "Class", isText: true },
  reason: { title: "Why", isText: true },
  score: { title: "Score", show: (score) => score.toFixed(3) },
  files: { title: "Files", show: count },
  judged_files: { title: "Judged files", show: count },
  flagged_files: { title: "Flagged files", show: count },
  lines: { title: "Lines", show: count },
  share: { title: "Flagged lines", show: (share) => `${(100 * share).toFixed(1)}%` },
};
const OPTIONAL = ["found", "predicted_class"];
const SHARES = ["name", "judged_files", "flagged_files", "lines", "share"];
const VIEWS = {
  submissions: {
    title: "Submission",
    columns: ["name", "verdict", "reason", "found", "rank", "score"],
    sort: "rank",
    rowsInPage: 200,
    holds: (row, file) => file.submission === row.name,
  },
  files: {
    title: "File",
    columns: ["name", "language", "verdict", "predicted_class", "reason", "found", "score", "lines", "share"],
    sort: "verdict",
  },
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

// Exports drop accents, apostrophes and hyphens from names, so the search ignores them.
const folded = (text) => text.normalize("NFD").replace(/[\p{M}'\u2019-]/gu, "").toLowerCase();
const sortOf = (place) => place.sort ?? VIEWS[place.view].sort;

function shownRows(place) {
  const words = folded(place.search).split(/[\s,]+/).filter(Boolean);
  const matches = (row) => {
    row.text ??= folded([row.name, row.submission].join(" "));
    return words.every((word) => row.text.includes(word));
  };
  const isInScope = (row) => !place.scope || VIEWS[place.of].holds(place.scope, row);
  const key = sortOf(place);
  const { isText, rank } = COLUMNS[key];
  const compare = (a, b) => (rank ? rank(a) - rank(b) : isText ? collator.compare(a, b) : b - a);
  const isBlank = (value) => value === null || value === "";
  const order = ({ [key]: a }, { [key]: b }) =>
    isBlank(a) || isBlank(b) ? isBlank(a) - isBlank(b) : compare(a, b) * (place.reversed ? -1 : 1);
  return data[place.view].filter((row) => isInScope(row) && (!words.length || matches(row))).sort(order);
}

function heading(key, place) {
  const { isText, rank } = COLUMNS[key];
  // A file's score is the detector's alone, where a submission's may include its likeness to the AI answers.
  const isOwnScore = key === "score" && place.view === "files" && find("#comparisons");
  const title = isOwnScore ? "Detector" : (COLUMNS[key].title ?? VIEWS[place.view].title);
  const isSorted = sortOf(place) === key;
  const sort = () => go({ ...place, sort: key, reversed: isSorted && !place.reversed, page: 0 }, { isStep: false });
  const cell = element("th", `${key} ${isText ? "text" : ""}`, button("", title, sort, `sort ${key}`));
  if (isSorted) cell.setAttribute("aria-sort", Boolean(isText || rank) === place.reversed ? "descending" : "ascending");
  return cell;
}

function cell(row, key) {
  const { isText, show = String } = COLUMNS[key];
  const link = () => button("link", row.name, () => openRow(row), `row ${row.name}`);
  return element("td", `${key} ${isText ? "text" : ""}`, key === "name" ? link() : row[key] === null ? "" : show(row[key], row));
}

/** Draws one page of the rows, or for printing `everyRow`. */
function drawTable(rows, place, openFile, everyRow) {
  const { columns: possible, rowsInPage = ROWS_IN_PAGE } = VIEWS[place.view];
  const columns = possible.filter((key) => !OPTIONAL.includes(key) || data[place.view].some((row) => row[key]));
  const size = everyRow ? Math.max(rows.length, 1) : rowsInPage;
  const first = Math.min(place.page, Math.max(Math.ceil(rows.length / size) - 1, 0)) * size;
  const page = rows.slice(first, first + size);
  const line = (row) => element("tr", row === openFile ? "open" : "", columns.map((key) => cell(row, key)));
  find("#overview").className = place.view;
  find("#overview thead").replaceChildren(element("tr", "", columns.map((key) => heading(key, place))));
  find("#overview tbody").replaceChildren(...page.map(line));
  find("#range").textContent = rows.length ? `${count(first + 1)}\u2013${count(first + page.length)} of ${count(rows.length)}` : "Nothing to show.";
  find(".paging").hidden = rows.length > 0 && rows.length <= size;
  find("#previous").disabled = first === 0;
  find("#next").disabled = first + page.length >= rows.length;
}
