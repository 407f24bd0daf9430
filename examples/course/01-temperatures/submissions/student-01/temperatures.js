function Report(Readings)
{
    let Sorted = Readings.slice().sort(function(A, B) { return A - B; });
    let Total = 0;
    let Runs = [0];
    for (let Index = 0; Index < Readings.length; Index++)
    {
        Total += Readings[Index];
        if (Readings[Index] < 0)
        {
            Runs[Runs.length - 1]++;
        }
        else
        {
            Runs.push(0);
        }
    }
    console.log("Lowest: " + Sorted[0]);
    console.log("Highest: " + Sorted[Sorted.length - 1]);
    console.log("Average: " + Total / Readings.length);
    console.log("Longest Frost: " + Math.max(...Runs));
}

Report([4, -1, -3, 2, 6, -2, 0]);
