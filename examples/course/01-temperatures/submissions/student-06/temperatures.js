const xs = [0,-3,-3,2,11,-1,6]
const pick = (a,f)=>{
 let r = a[0]
 a.forEach(x=>{
  if (f(x,r)) r = x
 })
 return r
}
const run = (a,n)=>{
 if (!a.length) return n
 if (a[0]<0) return run(a.slice(1),n+1)
 return Math.max(n,run(a.slice(1),0))
}
const o = {
 mn:pick(xs,(p,q)=>p<q),
 mx:pick(xs,(p,q)=>p>q),
 av:xs.reduce((p,q)=>p+q)/xs.length,
 fr:run(xs,0)
}
console.log(o)
