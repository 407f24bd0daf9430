function Grade(Ids, Marks)
{
    let Limits = [90, 80, 70, 60, 0];
    let Passes = 0;
    for (let Index = 0; Index < Ids.length; Index++)
    {
        let Sorted = Marks[Index].sort(function(A, B) { return A - B; });
        let Total = 0;
        for (let Place = 1; Place < Sorted.length; Place++)
        {
            Total += Sorted[Place];
        }
        let Mean = Total / (Sorted.length - 1);
        let Band = Limits.findIndex(function(L) { return Mean >= L; });
        if (Band < 4)
        {
            Passes++;
        }
        console.log(Ids[Index] + ": " + Mean + " " + "ABCDF".charAt(Band));
    }
    console.log("Passes: " + Passes);
}

Grade([11, 12, 13], [[80, 91, 95], [40, 55, 52], [70, 66, 78]]);
