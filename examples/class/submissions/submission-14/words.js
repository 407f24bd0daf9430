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
function topWords(text, n){
    let myWords = text.replaceAll(".","").replaceAll(",","").split(" ");
    let found = [];
    for(let w of myWords){
        let item = found.find(f => f[0]==w);
        if(item==null){
            found.push([w,1]);
        }else{
            item[1] = item[1]+1;
        }
    }
    //bubble sort from class
    for(let i=0;i<found.length;i++){
        for(let j=1;j<found.length;j++){
            if(found[j][1]>found[j-1][1]){
                let tmp=found[j]; found[j]=found[j-1]; found[j-1]=tmp;
            }
        }
    }
    return found.slice(0,n);
}
