const xs = [
 ["jam",3,4],
 ["tea",5,1],
 ["pan",28,1]
]
const f = x=>x[1]*x[2]*(x[2]>2?.9:1)
const go = (a,t)=>{
 if (!a.length) return t
 console.log(a[0][0],f(a[0]).toFixed(2))
 return go(a.slice(1),t+f(a[0]))
}
const g = go(xs,0)
const d = g<50?5:0
const o = {
 del:d,
 tot:g+d
}
Object.keys(o).forEach(k=>{
 console.log(k,o[k].toFixed(2))
})
