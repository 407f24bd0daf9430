var txt="Red bus, red car, blue car, red van.";
var w=txt.toLowerCase().replace(/[.,]/g,"").split(" ");
var c={};
//count them
for(var i=0;i<w.length;i++){
	if(c[w[i]]){
		c[w[i]]=c[w[i]]+1;
	}else{
		c[w[i]]=1;
	}
}
console.log("total "+w.length);
//top 3
for(var j=0;j<3;j++){
	var big="";
	for(var k in c){
		if(big==""||c[k]>c[big]){
			big=k;
		}
	}
	console.log(big+" "+c[big]);
	delete c[big];
}
