# What a run is: the results that one make archive found newly written. It takes the date of its newest
# log, and a log that is RUN_SECONDS older starts an earlier run.
#
# Reads history.sh's strays, then all lines in the order of storing, and then newest first. Prints "entry,
# first row, last row, readers, file, date, tags, path, gzip" for the new rows of each log. The entry is the
# log's longest version, so that each log is read once. A log that spoils the newest run has the first row 0.
BEGIN { RUN_SECONDS = 10 * 3600 }
FILENAME == ARGV[1] { old_rows[$1] = $2; next }
$1 == "-" { next }
$1 in old_rows && $10 == "-" { $10 = old_rows[$1] }

{
    split($3, stat, ":"); split($12, text, ":")
    machine = tag($11, "machine")
    readers[$1] = $13 OFS $5 "/" $6
    # A log that cron appends to may gain nothing but "Segmentation fault".
    if (text[2] && $10 == text[2] && $9 != $1 && $9 == sum_at[machine, $5, $6] && stat[2] - time[machine] > RUN_SECONDS)
        barren[$1]
    sum_at[machine, $5, $6] = $1
    unread[machine, $5, $6] = $17 == "kept" && $8 != "gone" && $7 ~ /^(results|-)$/ && (!text[2] || $1 in barren) ? $0 : ""
    is_gzip[$1] = text[3]
}

$7 $8 != "resultsok" || !text[2] { next }
{ figures = stat[2] FS text[2] FS ($16 == "-" ? "" : text[1]) } # format 1 has no checksum of them
# A move, a copy or gzip keeps a log's time, or its whole seconds. Format 1 counted equal text once.
seen[$1, stat[2]]++ || $16 == "-" && seen[text[1]]++ || $10 + 0 >= text[2] + 0 ||
    $16 != "-" && ((figures, !text[3]) in seen || (stat[2] FS text[2] FS, !text[3]) in seen) { rotated[$15]; next }

$16 == "file" && ($15 != stored || newest - stat[2] >= RUN_SECONDS) {
    stored = $15; newest = stat[2]; date = $2
    if (runs_dated[$2]++) # two runs in one second
        sub(/Z/, sprintf(".%03dZ", runs_dated[$2] - 1), date)
}

{
    seen[$1, int(stat[2]) ".0000000000"] = seen[figures, !!text[3]] = 1
    note_newest(machine); note_newest(machine FS name_pattern($6))
    if ($17 == "kept")
        pieces[++count] = $1 OFS ($10 == "-" ? "" : $9) OFS $10 + 1 OFS text[2] OFS ($16 == "file" ? date : $2) OFS $11 OFS $6
}

END {
    for (; count && ($0 = pieces[count]); count--) {
        longest[$2] = entry = $1 in longest ? longest[$1] : $1
        print entry, $3, (entry == $1 ? "" : $4), readers[entry], $5, $6, $7, is_gzip[entry]
    }
    # No tool knows "Segmentation fault", or what xz packed. Its name tells that it was to be a log.
    for (key in unread)
        if (($0 = unread[key]) && split($3, stat, ":") && is_after(machine = tag($11, "machine"), $1 in barren ? 1 : -1) &&
            ($7 == "results" || $6 ~ /\.(xz|bz2|zst|lz4)$/ && $6 !~ /\.tar\./ && stat[2] + 0 != time[machine] ||
             (key = machine FS name_pattern($6)) in time && is_after(key, 1) && (stat[1] || !($15 in rotated))))
            print $1, 0, ($1 in barren), readers[$1], $2, $11, $6, ""
}

# What the names of one job's logs share: "n#.log" for n12.log and n3fa9.log.gz.
function name_pattern(path) {
    sub(/\.gz$/, "", path)
    gsub(/[0-9a-f]*[0-9][0-9a-f]*/, "#", path)
    return path
}

function note_newest(key) {
    if (!(key in time) || stat[2] + 0 >= time[key]) {
        time[key] = stat[2] + 0; stored_at[key] = $15
    }
}

# Whether this line is of a later run than the newest results of `key`; with -1, or of the same.
function is_after(key, side) {
    return stat[2] - time[key] > ($15 == stored_at[key] ? side * RUN_SECONDS : 0)
}
