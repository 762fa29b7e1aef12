# Replaces the HTML report that ends each line by its findings, one to a line.
{
    while ((getline line <$4) > 0)
        if ((text = finding_in(line)) != "")
            print $1, $2, $3, text
    close($4)
}
