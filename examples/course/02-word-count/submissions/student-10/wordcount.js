const strText = `Snow on snow, on ice, on snow and ice.`;

const fnTop = function(arrIn) {
	const objSeen = {};
	for(let nAt = 0;nAt < arrIn.length;nAt++) {
		objSeen[arrIn[nAt]] = (objSeen[arrIn[nAt]] ?? 0) + 1;
	};
	const arrOut = Object.entries(objSeen);
	for(let nAt = 0;nAt < 3;nAt++) {	//Only need three passes
		for(let nTo = nAt + 1;nTo < arrOut.length;nTo++) {
			if(arrOut[nTo][1] > arrOut[nAt][1]) {
				[arrOut[nAt], arrOut[nTo]] = [arrOut[nTo], arrOut[nAt]];	//Swap
			};
		};
		console.log(`${arrOut[nAt][0]} - ${arrOut[nAt][1]}`);
	};
};

const arrWord = strText.toLowerCase().match(/[^ .,]+/g);
console.log(`Words - ${arrWord.length}`);
fnTop(arrWord);
