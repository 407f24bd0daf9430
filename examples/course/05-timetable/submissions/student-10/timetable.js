const arrWeek = [`Networks;Thu;11:00;12:30`, `Ethics;Thu;12:00;13:00`, `Games;Fri;09:00;10:00`];

const fnMins = function(strIn) {
	return 60 * strIn.slice(0, 2) + Number(strIn.slice(-2));
};

const objGrid = {};	//What is on at each minute
const setClash = new Set();
let nSum = 0;
for(let nAt = 0;nAt < arrWeek.length;nAt++) {
	const arrPart = arrWeek[nAt].split(`;`);
	for(let nMin = fnMins(arrPart[2]);nMin < fnMins(arrPart[3]);nMin++) {
		const arrCell = objGrid[arrPart[1] + nMin] ?? [];
		for(let nTo = 0;nTo < arrCell.length;nTo++) {
			setClash.add(`${arrPart[1]} - ${arrCell[nTo]} - ${arrPart[0]}`);	//No repeats
		};
		objGrid[arrPart[1] + nMin] = arrCell.concat(arrPart[0]);
		nSum++;
	};
};
console.log([...setClash].join(`\n`));
console.log(`Minutes - ${nSum}`);
