// Draws the folders, the commits and one opened commit. Repository text is only ever inserted as text, never as HTML.

const ROWS_AT_ONCE = 50;
// Control and direction marks would hide or reorder the code around them.
const HIDING_MARKS = /[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g;

const byId = (id) => document.getElementById(id);
const [commits, folders, origins] = ["commit-rows", "folder-rows", "origin-names"].map((id) => JSON.parse(byId(id).textContent));
const visible = (text) => text.replace(HIDING_MARKS, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isDeclared = (commit) => commit.evidence.length > 0;

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** Let a table's headers sort it. Returns a function that sorts rows as the table now asks. */
function sortable(table, redraw) {
  for (const header of table.querySelectorAll("th[data-key]")) {
    header.firstChild.onclick = () => {
      const order = header.ariaSort ? (header.ariaSort === "descending" ? "ascending" : "descending") : header.dataset.first ?? "descending";
      table.querySelector("[aria-sort]").removeAttribute("aria-sort");
      header.ariaSort = order;
      redraw();
    };
  }
  return (rows) => {
    const header = table.querySelector("[aria-sort]");
    const [key, sign] = [header.dataset.key, header.ariaSort === "ascending" ? 1 : -1];
    return [...rows].sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
  };
}

function showFolders(table) {
  const [children, opened] = [new Map(), new Set()];
  for (const [path, counts] of Object.entries(folders)) {
    const lines = Object.values(counts).reduce((sum, count) => sum + count);
    const cut = path.lastIndexOf("/");
    const [parent, name] = [path.slice(0, Math.max(cut, 0)), path === "." ? "(files at the top)" : path.slice(cut + 1)];
    const declared = ((counts.agent ?? 0) + (counts.assisted ?? 0)) / lines;
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent).push({ path, name, counts, lines, declared, inferred: (counts.inferred ?? 0) / lines });
  }
  const percent = (share) => (share === 0 ? "-" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
  const sorted = sortable(table, draw);

  function rows(parent, depth) {
    return sorted(children.get(parent) ?? []).flatMap((it) => {
      const toggle = () => {
        opened.delete(it.path) || opened.add(it.path);
        draw();
        [...table.querySelectorAll("td button")].find((button) => button.title === it.path).focus();
      };
      const name = children.has(it.path)
        ? make("button", { title: it.path, ariaExpanded: String(opened.has(it.path)), onclick: toggle }, it.name)
        : make("span", { title: it.path }, it.name);
      const parts = Object.keys(origins).filter((origin) => it.counts[origin]);
      const bar = parts.map((origin) => make("i", { className: origin, style: `flex: ${it.counts[origin]}`, title: origins[origin] }));
      const cells = [it.lines.toLocaleString("en"), percent(it.declared), percent(it.inferred), make("div", { className: "bar" }, bar)];
      const row = make("tr", {}, make("td", { className: "text", style: `--depth: ${depth}` }, name), cells.map((cell) => make("td", {}, cell)));
      return [row, ...(opened.has(it.path) ? rows(it.path, depth + 1) : [])];
    });
  }

  function draw() {
    table.tBodies[0].replaceChildren(...rows("", 0));
  }
  draw();
}

function showCommits(table) {
  const kinds = { inferred: (it) => it.origin === "inferred", declared: isDeclared, all: () => true };
  const sorted = sortable(table, () => draw());
  let shown;

  function row(it) {
    const link = make("a", { href: `#${it.id}` }, it.subject || it.id.slice(0, 10));
    const about = make("div", { className: "quote" }, make("i", { className: `key ${it.origin}` }), origins[it.origin], it.agents && ` (${it.agents})`);
    const mark = it.rebased && make("div", { className: "quote", title: it.rebased }, "rebased");
    return make("tr", {}, make("td", { className: "short" }, it.date, mark), make("td", { className: "text" }, link, about), make("td", {}, it.lines.toLocaleString("en")));
  }

  function draw(count = ROWS_AT_ONCE) {
    const words = byId("search").value.toLowerCase();
    const found = commits.filter(kinds[byId("kind").value]).filter((it) => `${it.id} ${it.date} ${it.subject} ${it.agents}`.toLowerCase().includes(words));
    table.tBodies[0].replaceChildren(...sorted(found).slice(0, (shown = count)).map(row));
    byId("shown").textContent = `Showing ${Math.min(shown, found.length).toLocaleString("en")} of ${counted(found.length, "commit")}.`;
    byId("more").hidden = found.length <= shown;
  }
  byId("kind").value = Object.keys(kinds).find((kind) => commits.some(kinds[kind])) ?? "all";
  byId("kind").onchange = byId("search").oninput = () => draw();
  byId("more").onclick = () => draw(2 * shown);
  draw();
}

async function unpacked(listing) {
  const bytes = Uint8Array.from(atob(listing), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function fileSection(file, isJudged) {
  const lines = new Map();
  for (const [at, number, text, isFlagged] of file.lines) {
    const isAfterGap = lines.size > 0 && !lines.has(at - 1);
    const line = make("div", { className: `line${isFlagged && isJudged ? " flagged" : ""}${isAfterGap ? " after-gap" : ""}` }, visible(text));
    line.dataset.number = number;
    lines.set(at, line);
  }
  const pointAt = (line) => () => {
    document.querySelector(".pointed")?.classList.remove("pointed");
    line.classList.add("pointed");
    line.scrollIntoView({ block: "center" });
  };
  const side = (title, isForModel) => {
    const items = file.reasons.filter((it) => it[1] === isForModel).map(([text, , at]) => {
      const link = lines.has(at) && make("button", { onclick: pointAt(lines.get(at)) }, `line ${lines.get(at).dataset.number}`);
      return make("li", {}, visible(text).split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part)), link && ", ", link);
    });
    return items.length > 0 && make("div", {}, make("b", {}, title), make("ul", {}, items));
  };
  const hidden = file.count - file.lines.length;
  return make("section", {},
    make("h3", {}, visible(file.path)),
    make("p", { className: "soft" }, counted(file.count, "new line"), isJudged && `, ${file.verdict}`, isJudged && file.reason && `: ${file.reason}`, "."),
    isJudged && make("div", { className: "reasons" }, side("Points to AI", true), side("Points to a person", false)),
    isJudged && file.verdict === "likely-machine" && !file.reasons.some((it) => it[1]) && make("p", { className: "soft" }, "No single habit stands out, so there is only the score."),
    lines.size > 0 && make("div", { className: "code" }, [...lines.values()]),
    hidden > 0 && make("p", { className: "soft" }, `The page has no room for ${counted(hidden, "more line")} of this file.`),
  );
}

let placeInOverview = 0;

async function route() {
  const commit = commits.find((it) => `#${it.id}` === location.hash);
  if (commit && !byId("overview").hidden) placeInOverview = scrollY;
  const listing = commit?.listing && (await unpacked(commit.listing));
  [byId("overview").hidden, byId("commit").hidden] = [Boolean(commit), !commit];
  if (!commit) return scrollTo(0, placeInOverview);
  const chance = commit.tail < 0.001 ? "Under 0.1%" : `About ${(100 * commit.tail).toFixed(1)}%`;
  const isLead = commit.verdict === "likely-machine";
  const command = make("code", {}, `aicd scan --diff ${commit.id.slice(0, 12)}~..${commit.id.slice(0, 12)} -o commit.html`);
  byId("commit").replaceChildren(...[
    make("p", {}, make("a", { href: "#" }, "Back to the history")),
    make("h2", { tabIndex: -1 }, commit.subject),
    make("p", { className: "soft" }, make("code", {}, commit.id.slice(0, 12)), commit.author && ` by ${commit.author}`, `, written on ${commit.date}. `, commit.rebased),
    make("p", {}, make("b", {}, "Declared: "), isDeclared(commit) ? `the commit names ${commit.agents}.` : "the commit names no agent."),
    isDeclared(commit) && make("ul", {}, commit.evidence.map((line) => make("li", {}, line))),
    make("p", {}, make("b", {}, "Inferred: "), commit.verdict, commit.reason && `, ${commit.reason}`, ". ", isLead && `${chance} of people's code scores as high. That is a lead, never proof.`),
    listing && make("pre", { id: "message" }, visible(listing.message.replaceAll("\r", ""))),
    ...(listing?.files ?? []).map((file) => fileSection(file, commit.origin !== "older")),
    !listing && make("p", { className: "soft" }, "This page doesn't hold the commit's message and code. To see its code, run ", command),
  ].filter(Boolean));
  scrollTo(0, 0);
  byId("commit").querySelector("h2").focus();
}

if (byId("folders")) showFolders(byId("folders"));
showCommits(byId("commits"));
addEventListener("hashchange", route);
route();
