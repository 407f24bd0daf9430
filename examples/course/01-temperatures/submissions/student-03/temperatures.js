// ok so this is my tempreture program, took me ages
var theWeek = [2, -5, -6, -1, 3, 8, -2];
var coldestOne = 1000; // nothing is hoter than this i hope
var hottestOne = -1000;
var addedUp = 0;
var inARow = 0;
var theRecord = 0;
for (var i = 0; i < theWeek.length; i = i + 1) {
   addedUp = addedUp + theWeek[i];
   if (theWeek[i] < coldestOne) { coldestOne = theWeek[i]; }
   if (theWeek[i] > hottestOne) { hottestOne = theWeek[i]; }
   if (theWeek[i] >= 0) {
      // its warm agian so start over
      inARow = 0;
   } else {
      inARow = inARow + 1;
      if (inARow > theRecord) { theRecord = inARow; }
   }
}
console.log("The coldest was " + coldestOne + " and the hottest was " + hottestOne);
console.log("The avarage was " + addedUp / theWeek.length);
console.log("It froze for " + theRecord + " days in a row!");
