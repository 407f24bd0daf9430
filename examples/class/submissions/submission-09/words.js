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
// Sure! Here is a simple version of the function:
function topWords(text, n) {
  let seen = {};
  let list = text.toLowerCase().split(" ");
  for (let i = 0; i < list.length; i++) {
    if (seen[list[i]]) seen[list[i]] += 1;
    else seen[list[i]] = 1;
  }
  let keys = Object.keys(seen);
  keys.sort((x, y) => seen[y] - seen[x]);
  return keys.slice(0, n).map(k => [k, seen[k]]);
}
