function weather (list) {

  let least = list[0] , most = list[0] ;
  let all = 0 , now = 0 , top = 0 ;


  do {
    let one = list.pop() ;

    least = one < least ? one : least ;
    most = one > most ? one : most ;
    now = one < 0 ? now + 1 : 0 ;
    top = now > top ? now : top ;
    all += one / howmany ;

  } while (list.length > 0) ;

  console.log ('least' , least , 'most' , most) ;
  console.log ('average' , all.toFixed(1) , 'freezing' , top) ;

}


let days = [7 , 3 , -1 , -5 , 2] ;
let howmany = days.length ;
weather (days) ;
