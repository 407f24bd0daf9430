const arrClass = [`K1;77;92;89`, `K2;64;50;61`, `K3;18;47;55`];	//Id then scores

const fnLetter = function(nAvg) {
	switch(true) {
		case nAvg >= 90: return `A`;
		case nAvg >= 80: return `B`;
		case nAvg >= 70: return `C`;
		case nAvg >= 60: return `D`;
		default: return `F`;
	};
};

let nPass = 0;
for(let nAt = 0;nAt < arrClass.length;nAt++) {
	const arrPart = arrClass[nAt].split(`;`);
	const strId = arrPart.shift();
	let nSum = 0;
	for(let nTo = 0;nTo < arrPart.length;nTo++) {
		nSum += Number(arrPart[nTo]);
	};
	const nAvg = (nSum - Math.min(...arrPart)) / (arrPart.length - 1);	//Drop one
	if(nAvg >= 60) {
		nPass++;
	};
	console.log(`${strId} - ${nAvg} - ${fnLetter(nAvg)}`);
};
console.log(`Passed - ${nPass}`);
