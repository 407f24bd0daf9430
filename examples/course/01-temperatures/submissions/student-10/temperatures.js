const arrTemp = [-4, -2, 1, 5, -1, -1, -6, 2];

const fnFrost = function(arrIn) {
	for(let nLen = arrIn.length;nLen > 0;nLen--) {	//Try longest first
		for(let nAt = 0;nAt + nLen <= arrIn.length;nAt++) {
			if(arrIn.slice(nAt, nAt + nLen).every(nT => nT < 0)) {
				return nLen;
			};
		};
	};
	return 0;	//No frost
};

let nSum = 0;
for(let nAt = 0;nAt < arrTemp.length;nAt++) {
	nSum += arrTemp[nAt];
};
console.log(`Low - ${Math.min(...arrTemp)}`);
console.log(`High - ${Math.max(...arrTemp)}`);
console.log(`Mean - ${nSum / arrTemp.length}`);
console.log(`Frost - ${fnFrost(arrTemp)}`);	//Should be 3
