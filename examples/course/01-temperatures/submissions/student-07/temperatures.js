let myTemps = [6, -2, -2, -8, 1, 4];
let myStreaks = [];
let mySum = 0;
for (let k in myTemps){
    mySum += myTemps[k];
    //console.log(mySum);
    if (myTemps[k] >= 0){
        myStreaks[k] = 0;
    }
    else if (k == 0){
        myStreaks[k] = 1;
    }
    else{
        myStreaks[k] = myStreaks[k-1] + 1;
    }
}
//console.log(myStreaks);
console.log("lowest = " + Math.min.apply(null, myTemps));
console.log("highest = " + Math.max.apply(null, myTemps));
console.log("average = " + mySum/myTemps.length);
console.log("below zero = " + Math.max.apply(null, myStreaks));
