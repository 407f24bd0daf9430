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
  let stats = [];
  for (let piece of text.split(/[ .,\n]/)) {
    if (piece.length == 0) continue;
    let idx = stats.findIndex(s => s.word == piece);
    if (idx < 0) stats.push({word: piece, times: 1});
    else stats[idx].times++;
  }
  stats.sort((l, r) => r.times - l.times);
  let ret = [];
  for (let s of stats) if (ret.length < n) ret.push([s.word, s.times]);
  return ret;
}
