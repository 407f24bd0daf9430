var t=[5,2,-1,-2,0,-4,-6,-3,1];
var lo=t[0];
var hi=t[0];
var s=0;
//min and max
for(var i=0;i<t.length;i++){
	if(t[i]<lo){
		lo=t[i];
	}else if(t[i]>hi){
		hi=t[i];
	}
	s=s+t[i];
}
//cold days
var last=-1;
var big=0;
for(var j=0;j<t.length;j++){
	if(t[j]>=0){
		last=j;
	}else if(j-last>big){
		big=j-last;
	}
}
console.log("min "+lo+" max "+hi);
console.log("avg "+s/t.length+" cold "+big);
