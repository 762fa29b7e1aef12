# Reads the sightings, and prints the pairs of successive versions of a file that were never
# compared, because the runs that stored them overlapped.
{
    path = $5 "/" $6
    split($12, text, ":")
    opening = text[2] > 0 ? text[1] : ""
    if (path in last && last[path] != $1 && last[path] != $9 &&
        (opening == "" || openings[path] == "" || opening == openings[path]))
        print $1, last[path]
    last[path] = $1
    openings[path] = opening
}
