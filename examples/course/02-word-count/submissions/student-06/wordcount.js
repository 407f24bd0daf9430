const s = "Up the hill, down the hill, up the road."
const ws = s
 .toLowerCase()
 .split(/\W/)
 .filter(x=>x)
const go = a=>{
 if (!a.length) return []
 const r = a.filter(x=>x!=a[0])
 return [[a[0],a.length-r.length],...go(r)]
}
const o = {
 n:ws.length,
 top:go(ws)
  .sort((p,q)=>q[1]-p[1])
  .slice(0,3)
  .map(x=>x.join("="))
}
Object.keys(o).forEach(k=>{
 console.log(k,o[k])
})
