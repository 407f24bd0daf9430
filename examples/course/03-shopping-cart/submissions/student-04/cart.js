var c=[{n:"pen",p:2,q:5},{n:"bag",p:30,q:1},{n:"pad",p:4,q:2}];
var s=0;
//price of one row
function row(x){
	var r=x.p*x.q;
	if(x.q>2){
		r=r-r*0.1;
	}
	return r;
}
for(var i=0;i<c.length;i++){
	console.log(c[i].n+" "+row(c[i]));
	s=s+row(c[i]);
}
//delivery
var d=0;
if(s<50){
	d=5;
}
s=s+d;
console.log("delivery "+d);
console.log("total "+s);
