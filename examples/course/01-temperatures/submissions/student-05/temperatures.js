// TEMPERATURE DATA
const DATA = [ 1, -1, -2, 4, 9, -7, 3 ];

// TURN DAYS INTO LETTERS
let pattern = '';
let running = 0;
for ( const degrees of DATA ) {
    pattern += degrees < 0 ? 'F' : ' ';
    running += degrees;
}

// FIND LONGEST PIECE
let widest = '';
for ( const piece of pattern.split( ' ' ) ) {
    if ( piece.length > widest.length ) {
        widest = piece;
    }
}

// OUTPUT
console.log( 'MIN', Math.min( ...DATA ) );
console.log( 'MAX', Math.max( ...DATA ) );
console.log( 'AVG', running / DATA.length );
console.log( 'FROST', widest.length );
