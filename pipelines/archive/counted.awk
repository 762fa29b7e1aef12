# Reads a list of outgrown entries, then the sightings. Prints "sha256, date, kind, state, path,
# tags, stages" for each entry that no longer version of the same log continues. The stages are
# "ROWS DATE MTIME PATH_NUMBER" for each version, oldest first; the date of a pruned one is -.
# The state is a record's, or "empty" for a benchmark log that has no results.
FILENAME == ARGV[1] { overlapped[$1]; next }

{
    # A log that was gzipped is the same log.
    sum = $1
    if (split($12, text, ":") > 1)
        sum = text[4] in entry_with ? entry_with[text[4]] : (entry_with[text[4]] = $1)
    same_as[$1] = sum
    if ($1 in overlapped)
        outgrown[sum]
    note_sighting(sum, text[2])
    if ($10 != "-" && same_as[$9] != sum && (!(sum in shorter) || $10 > shorter_rows[sum])) {
        shorter[sum] = same_as[$9] != "" ? same_as[$9] : $9
        shorter_rows[sum] = $10
    }
}

END {
    for (sum in date)
        outgrow(sum)
    for (sum in date)
        if (!(sum in outgrown))
            print sum, date[sum], kind[sum], state[sum], facts[sum], stages(sum)
}

# A result keeps the date and tags of its first sighting, however it is renamed or copied later.
# A failure can recur word for word, so it takes those of its newest.
function note_sighting(sum, row_count,    stat) {
    split($3, stat, ":")
    if ($7 == "results")
        was_log[$5, $6]
    if ($8 == "ok" ? row_count == "0" : $8 == "unknown" && stat[1] > 0 && ($5, $6) in was_log) {
        $7 = "results"
        $8 = "empty"
    }
    if (sum in date && ($8 == "ok" || $2 < date[sum]))
        return
    date[sum] = $2
    kind[sum] = $7
    state[sum] = $8
    facts[sum] = $6 OFS $11
    rows[sum] = row_count + 0
    if (!(($5, $6) in path_number))
        path_number[$5, $6] = ++path_count
    found[sum] = $2 " " int(stat[2]) " " path_number[$5, $6]
}

# A version that cannot be read does not take the place of one that can.
function outgrow(sum,    older) {
    if (state[sum] != "ok") {
        if (sum in shorter && state[shorter[sum]] != "ok")
            outgrown[shorter[sum]]
        return
    }
    for (older = sum; older in shorter && shorter[older] != sum && !walked[older]++; )
        outgrown[older = shorter[older]]
}

function stages(sum,    all, seen, older) {
    all = rows[sum] " " found[sum]
    for (; sum in shorter && !seen[sum]++; sum = older) {
        older = shorter[sum]
        if (shorter_rows[sum])
            all = shorter_rows[sum] " " (older in date ? found[older] : "- 0 0") " " all
    }
    return all
}
