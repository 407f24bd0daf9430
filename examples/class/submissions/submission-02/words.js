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
function topWords(t,n){
  var w=t.toLowerCase().split(" ");
  var c={};
  for(var i=0;i<w.length;i++){
    if(w[i]=="")continue;
    if(c[w[i]]==undefined) c[w[i]]=0;
    c[w[i]]++;
  }
  //console.log(c);
  var res=[];
  for(var k in c) res.push([k,c[k]]);
  res.sort(function(a,b){return b[1]-a[1]});
  return res.slice(0,n);
}
