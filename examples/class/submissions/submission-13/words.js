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
function topWords (text, max) {
  var lines=text.split('\n')
  var freq={}
  for (var l=0;l<lines.length;l++) {
    var bits=lines[l].split(' ')
    for (var b=0;b<bits.length;b++) {
      freq[bits[b]]=freq[bits[b]] ? freq[bits[b]]+1 : 1
    }
  }
  delete freq['']
  var top=Object.entries(freq)
  top.sort(function (one,two) {return two[1]-one[1]})
  while (top.length>max) top.pop()
  return top
}
