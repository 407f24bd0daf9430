function common (sentence) {

  let list = sentence.toLowerCase().match(/\w+/g) ;
  let pile = [] ;
  console.log ('how many' , list.length) ;


  do {
    let one = list.pop() ;
    let old = pile.find (thing => thing.said == one) ;

    old ? old.times++ : pile.push ({said : one , times : 1}) ;

  } while (list.length > 0) ;

  pile.sort ((left , right) => left.times - right.times) ;

  console.log (pile.pop() , pile.pop() , pile.pop()) ;

}


common ('Row, row, row the boat, the little boat.') ;
