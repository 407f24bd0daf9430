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
function topWords(text, n) {
  // make everything lowercase and split it into words
  const words = text.toLowerCase().split(/\s+/);
  const counts = {};

  // count each word
  for (const word of words) {
    if (word === "") {
      continue;
    }
    counts[word] = (counts[word] || 0) + 1;
  }

  // sort them so the biggest is first
  const pairs = Object.entries(counts);
  pairs.sort((a, b) => b[1] - a[1]);
  return pairs.slice(0, n);
}
