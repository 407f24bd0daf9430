let myClass = {x1: [55, 82, 79], x2: [93, 60, 97], x3: [30, 44, 62]};
let myFails = 0;
for (let k in myClass){
    let mySum = 0;
    for (let m in myClass[k]){
        mySum += myClass[k][m];
    }
    //console.log(mySum);
    let myAvg = (mySum-Math.min.apply(null, myClass[k]))/(myClass[k].length-1);
    if (myAvg < 60){
        myFails++;
        console.log(k + " = " + myAvg + " F");
    }
    else if (myAvg >= 90){
        console.log(k + " = " + myAvg + " A");
    }
    else{
        console.log(k + " = " + myAvg + " " + ["D", "C", "B"][parseInt(myAvg/10)-6]);
    }
}
//console.log(myFails);
console.log("passed = " + (Object.keys(myClass).length-myFails));
