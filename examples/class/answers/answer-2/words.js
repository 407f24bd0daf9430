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
function tokenize(text) {
  return text.toLowerCase().split(/[^a-z]+/).filter(Boolean);
}

function countWords(words) {
  const frequencies = new Map();
  for (const word of words) {
    frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
  }
  return frequencies;
}

function topWords(text, limit) {
  const frequencies = countWords(tokenize(text));
  return Array.from(frequencies)
    .sort(([, countA], [, countB]) => countB - countA)
    .slice(0, limit);
}
