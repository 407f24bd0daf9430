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
/**
 * Compares two entries by count, and then alphabetically.
 */
function compareEntries([wordA, countA], [wordB, countB]) {
  if (countA !== countB) {
    return countB - countA;
  }
  return wordA.localeCompare(wordB);
}

/**
 * Finds the most common words in the given text.
 */
function topWords(text, limit = 10) {
  const counts = new Map();
  for (const match of text.toLowerCase().matchAll(/\p{L}+/gu)) {
    const word = match[0];
    if (counts.has(word)) {
      counts.set(word, counts.get(word) + 1);
    } else {
      counts.set(word, 1);
    }
  }
  const entries = [...counts.entries()];
  entries.sort(compareEntries);
  return entries.slice(0, Math.max(0, limit));
}
