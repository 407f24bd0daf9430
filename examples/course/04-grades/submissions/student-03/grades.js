// wish they droped MY lowest score
var theClass = [[501, 45, 80, 77], [502, 90, 94, 12], [503, 50, 41, 59]];
var gotThrough = 0;
for (var i = 0; i < theClass.length; i = i + 1) {
   var worstOne = 100;
   var addedUp = 0;
   // starts at 1 becuase the id is frist
   for (var j = 1; j < theClass[i].length; j = j + 1) {
      addedUp = addedUp + theClass[i][j];
      if (theClass[i][j] < worstOne) { worstOne = theClass[i][j]; }
   }
   var theAvarage = (addedUp - worstOne) / (theClass[i].length - 2);
   var theLetter = "F";
   if (theAvarage >= 60) { theLetter = "D"; }
   if (theAvarage >= 70) { theLetter = "C"; }
   if (theAvarage >= 80) { theLetter = "B"; }
   if (theAvarage >= 90) { theLetter = "A"; } // probly a nicer way to do this
   if (theLetter != "F") { gotThrough = gotThrough + 1; }
   console.log("Number " + theClass[i][0] + " got " + theAvarage + " which is " + theLetter);
}
console.log(gotThrough + " people passed!");
