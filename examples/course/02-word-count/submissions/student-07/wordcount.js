let myText = "Tea is hot. Tea is good, and tea is cheap.";
let myWords = myText.toLowerCase().split(".").join("").split(",").join("").split(" ");
//console.log(myWords);
let myCounts = {};
for (let k in myWords){
    if (myWords[k] in myCounts){
        myCounts[myWords[k]]++;
    }
    else{
        myCounts[myWords[k]] = 1;
    }
}
let myKeys = Object.keys(myCounts);
myKeys.sort(function(x, y){
    return myCounts[y]-myCounts[x];
});
//console.log(myKeys);
console.log("words = " + myWords.length);
console.log(myKeys[0] + " = " + myCounts[myKeys[0]]);
console.log(myKeys[1] + " = " + myCounts[myKeys[1]]);
console.log(myKeys[2] + " = " + myCounts[myKeys[2]]);
