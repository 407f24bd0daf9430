/* timetable exercise */
function Lsn(nm, dy, beg, fin) {
        this.nm= nm;
        this.dy= dy;
        this.beg= parseInt(beg, 10)*60+parseInt(beg.substr(3), 10);
        this.len= parseInt(fin, 10)*60+parseInt(fin.substr(3), 10)-this.beg;
}
function main() {
        var lst= [new Lsn('circuits', 1, '09:00', '10:50'), new Lsn('calculus', 1, '10:00', '11:00')];
        var tot= 0;
        /* the gap has to fit whichever is first */
        for (var p= 0; p<lst.length; ++p)
                for (var q= p+1; q<lst.length; ++q)
                        if (lst[p].dy==lst[q].dy)
                                if (lst[q].beg-lst[p].beg<lst[p].len && lst[p].beg-lst[q].beg<lst[q].len)
                                        console.log('%s hits %s', lst[p].nm, lst[q].nm);
        for (p= 0; p<lst.length; ++p)
                tot+= lst[p].len;
        console.log('%d minutes', tot);
}
main();
