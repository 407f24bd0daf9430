// SHOP DATA
const PRICES = { lamp: 18, bulb: 2.5, cable: 7 };
const BASKET = [ 'bulb', 'lamp', 'bulb', 'cable', 'bulb' ];

// ADD UP
let running = 0;
for ( const product of new Set( BASKET ) ) {
    let units = 0;
    for ( const other of BASKET ) {
        if ( other === product ) {
            units++;
        }
    }
    let charge = PRICES[ product ] * units * ( units < 3 ? 1 : 0.9 );
    console.log( product.toUpperCase(), units, charge );
    running += charge;
}

// OUTPUT
const FEE = running < 50 ? 5 : 0;
console.log( 'DELIVERY', FEE );
console.log( 'TOTAL', running + FEE );
