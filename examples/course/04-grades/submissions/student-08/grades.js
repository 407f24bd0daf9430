function marking (list) {

  let okay = 0 ;


  do {
    let one = list.pop() ;
    let best = one.got.sort ((left , right) => right - left) ;
    best.pop() ;

    let mid = best.reduce ((left , right) => left + right) / best.length ;
    let sign = mid < 60 ? 'F' : mid < 70 ? 'D' : mid < 80 ? 'C' : mid < 90 ? 'B' : 'A' ;

    okay += sign == 'F' ? 0 : 1 ;
    console.log (one.who , mid , sign) ;

  } while (list.length > 0) ;

  console.log ('passing' , okay) ;

}


marking ([{who : 1 , got : [70 , 85 , 81]} , {who : 2 , got : [52 , 38 , 60]}]) ;
