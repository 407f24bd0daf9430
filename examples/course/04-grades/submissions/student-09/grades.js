/* grades exercise */
function Stu(num, lst) {
        var low= 0, tot= 0;
        for (var p= 1; p<lst.length; ++p)
                if (lst[p]<lst[low])
                        low= p;
        for (p= 0; p<lst.length; ++p)
                if (p!=low)
                        tot+= lst[p];
        this.num= num;
        this.avg= tot/(lst.length-1);
        /* 65 is the code for A */
        this.ltr= this.avg<60 ? 'F' : String.fromCharCode(65+Math.max(0, 9-Math.floor(this.avg/10)));
}
function main() {
        var cls= [new Stu(7, [88, 67, 74]), new Stu(8, [35, 59, 50])], cnt= 0;
        for (var p= 0; p<cls.length; ++p)
                console.log('%d %d %s', cls[p].num, cls[p].avg, cls[p].ltr);
        for (p= 0; p<cls.length; ++p)
                if (cls[p].ltr!='F')
                        ++cnt;
        console.log('%d passed', cnt);
}
main();
