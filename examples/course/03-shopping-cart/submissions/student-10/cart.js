const arrCart = [`Ball;8;3`, `Net;19;1`, `Pump;6;2`];	//Name;price;quantity

const fnReceipt = function(arrIn) {
	let strOut = ``;
	let nSum = 0;
	for(let nAt = 0;nAt < arrIn.length;nAt++) {
		const arrPart = arrIn[nAt].split(`;`);
		let nUnit = Number(arrPart[1]);
		if(arrPart[2] >= 3) {
			nUnit = nUnit * 9 / 10;	//Cheaper each
		};
		nSum += nUnit * arrPart[2];
		strOut += `${arrPart[0]} - ${(nUnit * arrPart[2]).toFixed(2)}\n`;
	};
	if(nSum < 50) {
		return `${strOut}Delivery - 5\nTotal - ${(nSum + 5).toFixed(2)}`;
	};
	return `${strOut}Delivery - 0\nTotal - ${nSum.toFixed(2)}`;
};

console.log(fnReceipt(arrCart));
