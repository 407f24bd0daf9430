/* word count exercise */
function occurs(wrd, lst) {
        var cnt= 0;
        for (var p= 0; p<lst.length; ++p)
                if (lst[p]==wrd)
                        ++cnt;
        return cnt;
}
function main() {
        var src= 'A day is a day, a night is long.';
        var lst= src.toLowerCase().replace(/[^a-z ]/g, '').split(' ');
        var shown= 0;
        console.log('%d words', lst.length);
        /* count down from the biggest possible */
        for (var want= lst.length; want>0; --want)
                for (var p= 0; p<lst.length; ++p)
                        if (lst.indexOf(lst[p])==p && occurs(lst[p], lst)==want && ++shown<=3)
                                console.log('%s %d', lst[p], want);
}
main();
