// CLASS DATA
const MARKS = { a1: [ 66, 71, 90 ], a2: [ 100, 100, 83 ], a3: [ 20, 61, 48 ] };
const SCALE = 'FFFFFFDCBAA';

// ONE LETTER PER TEN MARKS
let earned = '';
for ( const code of Object.keys( MARKS ) ) {
    let tests = MARKS[ code ];
    tests.splice( tests.indexOf( Math.min( ...tests ) ), 1 );
    let running = 0;
    for ( const test of tests ) {
        running += test;
    }
    let result = running / tests.length;
    let symbol = SCALE[ Math.floor( result / 10 ) ];
    earned += symbol;
    console.log( code.toUpperCase(), result, symbol );
}

// OUTPUT
console.log( 'PASSED', earned.replace( /F/g, '' ).length );
