function CountWords(Text)
{
    let Words = Text.toLowerCase().match(/[a-z]+/g).sort();
    let Groups = [];
    for (let Index = 0; Index < Words.length; Index++)
    {
        if (Words[Index] !== Words[Index - 1])
        {
            Groups.push({ Word: Words[Index], Size: 0 });
        }
        Groups[Groups.length - 1].Size++;
    }
    Groups.sort(function(A, B) { return B.Size - A.Size; });
    console.log("Total Words: " + Words.length);
    for (let Index = 0; Index < 3 && Index < Groups.length; Index++)
    {
        console.log(Groups[Index].Word + ": " + Groups[Index].Size);
    }
}

CountWords("The rain fell, and the wind blew, and the rain stopped.");
