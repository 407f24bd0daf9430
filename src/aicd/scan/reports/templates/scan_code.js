// Draws one file's verdict, evidence and code. Users' text is only ever inserted as text, never as HTML.

const KEYWORDS = new Set(
  `abstract and as assert async await bool boolean break case catch char class const continue def default defer del do
  double elif else enum except export extends false False final finally float fn for foreach from func function go if
  impl implements import in include instanceof int interface is lambda let long loop match mod mut namespace new nil
  None not null nullptr or override package pass private protected pub public raise return self static struct super
  switch template this throw throws trait true True try type typedef use using var virtual void while with yield`.split(/\s+/),
);
// Control and direction marks would hide or reorder the code around them.
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g;
const LINES_IN_CHUNK = 200;

const find = (selector) => document.querySelector(selector);
const badge = (row) => element("span", `verdict ${row.verdict}`, row.words);
const spelled = (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children.flat()) made.append(child);
  return made;
}

/** Returns a button. `focus` names it, so that it gets the focus again after a redraw. */
function button(className, label, action, focus) {
  const made = Object.assign(element("button", className, label), { type: "button", onclick: action });
  if (focus) made.dataset.focus = focus;
  return made;
}

const parsed = {};
const stored = (name) => (parsed[name] ??= JSON.parse(find(`#${name}`).textContent));
const lineText = (number) => stored(`lines-${Math.floor(number / LINES_IN_PART)}`)[number % LINES_IN_PART];
const placeIn = (source, at) => (source.places ? source.places[at] : [undefined, at + 1]);

/** Returns a copy of a template's nodes, with the code of each passage filled in. */
function copyOf(template) {
  const copy = find(template)?.content.cloneNode(true);
  for (const passage of copy?.querySelectorAll("[data-passage]") ?? []) {
    const [numbers, rows] = JSON.parse(passage.dataset.passage);
    for (const row of rows) {
      numbers.forEach((number, side) => {
        const [source, at, renamed] = [stored(`source-${number}`), row[side], row[2][side]];
        const words = at === null ? [] : lineText(source.lines[at]).replace(INVISIBLE, spelled).split(/([\p{L}\p{N}_]+)/u);
        const marked = words.map((word) => (renamed?.includes(word) ? element("mark", "", word) : word));
        const line = passage.appendChild(element("div", renamed ? "line alike" : "line", marked));
        if (at !== null) line.dataset.number = placeIn(source, at)[1];
      });
    }
  }
  return copy?.childNodes ?? [];
}

function highlighted(code) {
  return code.split(/(\w+)/).filter(Boolean).map((word) => {
    const kind = KEYWORDS.has(word) ? "keyword" : /^\d/.test(word) ? "number" : "";
    return kind ? element("span", kind, word) : word;
  });
}

function codeLines(source, judged) {
  const lines = [element("div", "line unjudged")];
  // The lengths count code points, where a string's own positions count UTF-16 units.
  const characters = [...source.lines.map(lineText).join("\n")];
  let start = 0;
  source.lengths.forEach((length, index) => {
    const piece = characters.slice(start, (start += length)).join("");
    const kind = index % 2 ? (source.comments[(index - 1) / 2] ? "comment" : "string") : "";
    piece.replace(INVISIBLE, spelled).split("\n").forEach((text, at) => {
      if (at) lines.push(element("div", "line unjudged"));
      for (const part of kind ? [element("span", kind, text)] : highlighted(text)) lines.at(-1).append(part);
    });
  });
  for (const [first, last] of judged) {
    for (let at = first; at <= last; at++) lines[at].classList.remove("unjudged");
  }
  return lines;
}

function showCode([number, judged, spans]) {
  const source = stored(`source-${number}`);
  const lines = codeLines(source, judged);
  const place = (at) => placeIn(source, at);
  const positions = new Map(lines.map((_, at) => [String(place(at)), at]));
  const position = (span, end) => positions.get(String([span.cell, span[end]]));
  for (const span of spans) {
    for (let at = position(span, "start_line"); at <= position(span, "end_line"); at++) lines[at].classList.add("flagged");
  }
  find("#shaded").hidden = !spans.length;
  find("#faint").hidden = !lines.some((line) => line.classList.contains("unjudged"));
  let chunk;
  lines.forEach((line, at) => {
    const [cell, number] = place(at);
    if (at % LINES_IN_CHUNK === 0) find("#code").append((chunk = element("div", lines.length > LINES_IN_CHUNK ? "chunk" : "")));
    if (cell && (at === 0 || place(at - 1)[0] !== cell)) chunk.append(element("div", "cell", `Cell ${cell}`));
    line.dataset.number = number;
    chunk.append(line);
  });
  const pointAt = (at) => () => {
    find(".pointed")?.classList.remove("pointed");
    lines[at].classList.add("pointed");
    lines[at].scrollIntoView({ block: "center" });
  };
  for (const span of spans) {
    const label = `${span.cell ? `cell ${span.cell}, ` : ""}lines ${span.start_line}\u2013${span.end_line}`;
    find("#summary").append(" \u00b7 ", button("link", label, pointAt(position(span, "start_line"))));
  }
  for (const link of document.querySelectorAll("#evidence [data-line]")) link.onclick = pointAt(link.dataset.line);
}

/** Shows a file. With none, it empties the section, so that the last file can't be searched or printed. */
function showFile(file) {
  for (const part of ["#file h2", "#summary", "#evidence", "#code"]) find(part).replaceChildren();
  find("#file").hidden = !file;
  if (!file) return;
  const listing = file.listing;
  const score = file.score === null ? "" : `the detector's own score ${file.score.toFixed(3)}`;
  const facts = [score, file.predicted_class && `class ${file.predicted_class} (${file.probabilities})`, file.language, file.reason];
  find("#file h2").textContent = file.name;
  find("#summary").append(badge(file), " ", facts.filter(Boolean).join(" \u00b7 "));
  find("#evidence").append(...copyOf(`#found-${file.id}`), ...copyOf(`#reasons-${file.id}`));
  find("#code").hidden = find("#legend").hidden = !listing;
  if (listing) showCode(listing);
  else if (file.lines) find("#evidence").append(element("p", "soft", "This report has no room for more code. Scan this file alone."));
}
