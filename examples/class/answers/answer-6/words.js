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
function topWords(text, limit) {
  const counts = (text.toLowerCase().match(/[a-z]+/g) ?? []).reduce(
    (totals, word) => totals.set(word, (totals.get(word) ?? 0) + 1),
    new Map(),
  );

  return [...counts]
    .map(([word, count]) => ({ word, count }))
    .sort((a, b) => b.count - a.count || a.word.localeCompare(b.word))
    .slice(0, limit)
    .map(({ word, count }) => [word, count]);
}
