function till (list) {

  let full = 0 , saved = 0 ;


  do {
    let one = list.pop() ;
    let worth = one.each * one.got ;
    let off = one.got >= 3 ? worth / 10 : 0 ;

    console.log (one.what , worth , 'minus' , off) ;
    full += worth ;
    saved += off ;

  } while (list.length > 0) ;

  let van = full - saved >= 50 ? 0 : 5 ;

  console.log ('delivery' , van) ;
  console.log ('altogether' , full - saved + van) ;

}


till ([{what : 'soap' , each : 2 , got : 5} , {what : 'towel' , each : 12 , got : 2}]) ;
