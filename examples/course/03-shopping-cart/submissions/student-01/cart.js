function PrintBill(Names, Prices, Amounts)
{
    let Bill = 0;
    for (let Index = 0; Index < Names.length; Index++)
    {
        let Cost = Prices[Index] * Amounts[Index];
        if (Amounts[Index] > 2)
        {
            Cost -= Cost / 10;
        }
        console.log(Names[Index] + ": " + Cost.toFixed(2));
        Bill += Cost;
    }
    let Postage = 5;
    if (Bill >= 50)
    {
        Postage = 0;
    }
    console.log("Delivery: " + Postage);
    console.log("Amount Due: " + (Bill + Postage).toFixed(2));
}

PrintBill(["Kettle", "Mug", "Spoon"], [22, 4.5, 1], [1, 4, 2]);
