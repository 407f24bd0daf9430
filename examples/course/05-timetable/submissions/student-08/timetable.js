function mins (when) {

  return when[0] * 600 + when[1] * 60 + when[3] * 10 + when[4] * 1 ;
}


function planner (list) {

  let all = 0 ;

  do {
    let one = list.pop() ;
    let bad = list.filter (thing => thing.on == one.on && thing.from < one.till && thing.till > one.from) ;

    bad.forEach (thing => console.log ('problem' , thing.what , one.what)) ;
    all += mins (one.till) - mins (one.from) ;

  } while (list.length > 0) ;


  console.log ('altogether' , all) ;

}

planner ([{what : 'sport' , on : 'fri' , from : '14:00' , till : '15:30'} ,
  {what : 'latin' , on : 'fri' , from : '15:00' , till : '16:00'}]) ;
