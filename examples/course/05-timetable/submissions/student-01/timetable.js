function Clock(Text)
{
    return Number(Text.substring(0, 2)) * 60 + Number(Text.substring(3));
}

function Check(Titles, Days, Starts, Ends)
{
    let Total = 0;
    for (let Index = 0; Index < Titles.length; Index++)
    {
        Total += Clock(Ends[Index]) - Clock(Starts[Index]);
        for (let Before = 0; Before < Index; Before++)
        {
            let Apart = Ends[Before] <= Starts[Index] || Ends[Index] <= Starts[Before];
            if (Days[Before] === Days[Index] && !Apart)
            {
                console.log("Clash: " + Titles[Before] + " / " + Titles[Index]);
            }
        }
    }
    console.log("Total Minutes: " + Total);
}

Check(["Logic", "Web", "Art"], ["Mon", "Mon", "Fri"], ["09:00", "09:30", "12:00"], ["10:00", "11:00", "13:00"]);
