/* shopping cart exercise */
function Itm(nm, prc, qty) {
        this.nm= nm;
        this.amt= prc*qty;
        if (qty>=3)
                this.amt*= 0.9;
}
function main() {
        var lst= [new Itm('bolt', 0.5, 20), new Itm('drill', 45, 1)];
        var tot= 0, shp= 5;
        for (var p= 0; p<lst.length; ++p)
                console.log('%s %d', lst[p].nm, lst[p].amt);
        for (p= 0; p<lst.length; ++p)
                tot+= lst[p].amt;
        /* free over the limit */
        if (tot>=50)
                shp= 0;
        console.log('delivery %d\ntotal %d', shp, tot+shp);
}
main();
