// Exercise 3: report the most frequent words in a text file.
const fs = require("fs");

function main() {
  const text = fs.readFileSync(process.argv[2], "utf8");
  for (const [word, count] of topWords(text, 10)) {
    console.log(word, count);
  }
}

main();

// Write topWords below this line.
//sorts them
function cmp([w1, c1], [w2, c2]) {
  if (c1 !== c2) { return c2 - c1; }
  return w1.localeCompare(w2);
}

function topWords(txt, n = 10) {
  const m = new Map();
  for (const x of txt.toLowerCase().matchAll(/\p{L}+/gu)) {
    const w = x[0];
    if (m.has(w)) { m.set(w, m.get(w) + 1); }
    else { m.set(w, 1); }
  }
  const arr = [...m.entries()];
  arr.sort(cmp);
  return arr.slice(0, Math.max(0, n));
}
