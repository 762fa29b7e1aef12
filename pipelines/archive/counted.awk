# Reads a list of outgrown entries, then the sightings. Prints "sha256, date, kind, state, path,
# tags, stages" for each entry that no longer version of the same log continues. The stages are
# "ROWS DATE" for each shorter version, oldest first; the date of a pruned one is -.
FILENAME == ARGV[1] { outgrown[$1]; next }

$10 != "-" && !($1 in outgrown && shorter[$9] == $1) {
    outgrown[$9]
    shorter[$1] = $9
    shorter_rows[$1] = $10
}

!($1 in date) || $2 < date[$1] {
    date[$1] = $2
    facts[$1] = $7 OFS $8 OFS $6 OFS $11
}

END {
    for (sum in date)
        if (!(sum in outgrown))
            print sum, date[sum], facts[sum], stages(sum)
}

function stages(sum,    all, seen) {
    for (; shorter[sum] != "" && !seen[sum]++; sum = shorter[sum])
        if (shorter_rows[sum])
            all = shorter_rows[sum] " " (shorter[sum] in date ? date[shorter[sum]] : "-") " " all
    return all
}
