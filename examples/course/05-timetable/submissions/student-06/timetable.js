const xs = [
 ["bio","mo","09:00","10:00"],
 ["chem","mo","09:30","11:00"],
 ["geo","tu","12:00","12:45"]
]
const m = s=>s.split(":").reduce((p,q)=>p*60+ +q)
const hit = (p,q)=>p[1]==q[1]&&p[2]<q[3]&&q[2]<p[3]
const go = a=>{
 if (!a.length) return 0
 const [h,...r] = a
 r.filter(x=>hit(h,x)).forEach(x=>{
  console.log(h[0],"x",x[0])
 })
 return m(h[3])-m(h[2])+go(r)
}
const o = {
 n:xs.length,
 mins:go(xs)
}
console.log(o)
