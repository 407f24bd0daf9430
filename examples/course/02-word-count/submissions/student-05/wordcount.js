// INPUT TEXT
const TEXT = 'To be, or not to be, that is to ask.';
const TOKENS = TEXT.toUpperCase().split( /[ .,]+/ ).filter( Boolean );

// BUCKETS BY COUNT
let buckets = [];
for ( const token of new Set( TOKENS ) ) {
    let hits = 0;
    for ( const other of TOKENS ) {
        if ( other === token ) {
            hits++;
        }
    }
    buckets[ hits ] = buckets[ hits ] || [];
    buckets[ hits ].push( token + ' x' + hits );
}

// OUTPUT
console.log( 'WORDS', TOKENS.length );
for ( const line of buckets.reverse().flat().slice( 0, 3 ) ) {
    console.log( line );
}
