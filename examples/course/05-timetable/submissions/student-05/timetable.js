// WEEK DATA
const WEEK = {
    mon: [ [ '08:30', '10:00', 'physics' ], [ '09:45', '10:45', 'music' ] ],
    wed: [ [ '13:00', '14:00', 'drama' ] ]
};

// SWEEP EACH DAY IN ORDER
let running = 0;
for ( const weekday of Object.keys( WEEK ) ) {
    let earlier = [];
    for ( const [ opens, closes, topic ] of WEEK[ weekday ].sort() ) {
        for ( const past of earlier ) {
            if ( past.closes > opens ) {
                console.log( 'CLASH', past.topic, topic );
            }
        }
        earlier.push( { closes, topic } );
        running += Date.parse( '2000-01-01T' + closes ) - Date.parse( '2000-01-01T' + opens );
    }
}

// OUTPUT
console.log( 'MINUTES', running / 60000 );
