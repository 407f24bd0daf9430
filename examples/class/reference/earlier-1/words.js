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
function topWords(s,k){
  var o={},r=[];
  var a=s.split(/\s/);
  while(a.length){
    var x=a.pop();
    if(x) o[x]=o[x]?o[x]+1:1;
  }
  for(x in o) r.push([x,o[x]]);
  r.sort(function(p,q){return q[1]-p[1];});
  return r.slice(0,k);
}
