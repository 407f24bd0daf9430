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
  let dict = {}
  let cur = ''
  for (let ch of text + ' ') {
    if (ch.toLowerCase() != ch.toUpperCase()) cur += ch.toLowerCase()
    else if (cur != '') {
      if (!(cur in dict)) dict[cur] = 0
      dict[cur]++
      cur = ''
    }
  }
  // console.log(dict)
  let arr = []
  for (let key in dict) arr.push([key, dict[key]])
  arr.sort((a,b) => a[1]-b[1]).reverse()
  return arr.splice(0,n)
}
