# Fills in which rows of each benchmark log were stored before: the cells `follows`, `grew` and `text`.
# Reads changed.awk's logs, the new files' lines, and "time_us,n" of each readable log among those.
#
# Rotation makes log.2.gz of what was log. A running checksum of its figures shows that it starts
# with yesterday's log, in one pass however many logs there are.
FILENAME == ARGV[3] && !/^time_us/ {
    last = $0
    if (++rows < 100)
        opening = checksum()
    if (rows <= most_rows && rows in lengths && (rows, checksum()) in replaced)
        start = replaced[rows, checksum()]
    next
}

FILENAME == ARGV[1] && split($12, text, ":") && split($3, stat, ":") {
    readable[$1] = $8 == "ok" ? $1 OFS text[2] : $9 OFS $10
    sum_at[$6] = $1
    is_growing[$6] = 5 in stat || $10 != "-"
    replaced[text[2], text[1]] = lengths[text[2]] = $0
    most_rows = text[2] + 0 > most_rows ? text[2] + 0 : most_rows
}

# Until now, `follows` is the version whose bytes it starts with.
FILENAME == ARGV[2] { follow($9 in readable ? readable[$9] : "-\t-") }
FILENAME == ARGV[2] && $7 $8 != "resultsok" { print }
FILENAME == ARGV[2] && $7 $8 == "resultsok" && (logs[++count] = $0) && $6 in sum_at && $10 == "-" {
    only_touched += sum_at[$6] == $1 ? 1 : -1
}

FILENAME == ARGV[3] { end_log() }
END { end_log() }

# Of the first rows and the last so far.
function checksum() {
    return (opening * 31 + int(last * 1000) + substr(last, index(last, ",") + 1)) % 999999937
}

function follow(version,    part) {
    split(version, part)
    $9 = part[1]; $10 = part[2]
}

function end_log() {
    if (done++ && ($0 = logs[done - 1])) {
        $12 = checksum() ":" rows ($12 == "gzip" ? ":gzip" : "")
        follow($10 == "-" ? original() : $9 OFS $10)
        print
    }
    start = rows = opening = last = 0
}

# The same bytes with a new time are another night's results, unless they were only copied: by scp
# along with most of the folder, into log.gz, or to log.1 before log was used again.
function original(    old, text) {
    if (sum_at[$6] == $1)
        return is_growing[$6] || count > 1 && only_touched > 0 ? $1 OFS rows : "-\t-"
    if (split(start, old) > 1 && split(old[12], text, ":") && old[6] != $6 && old[17] != "-" &&
        (($12 ~ /gzip/) != (3 in text) || old[17] == "changed" && (old[1] == $1 || text[2] < rows)))
        return old[1] OFS text[2]
    return "-\t-"
}
