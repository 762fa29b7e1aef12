# Reads the sightings, and prints the pairs of successive versions of a file that were never
# compared, because the runs that stored them overlapped.
{
    path = $5 "/" $6
    if (path in last && last[path] != $1 && last[path] != $9)
        print $1, last[path]
    last[path] = $1
}
