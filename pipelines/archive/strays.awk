# A stray is a log that holds stored rows, though make archive did not see it grow. Reads all lines, and
# prints "entry:gzip, rows, earlier entry:gzip, the rows that it last gained" for each log that may be one:
# - It was appended to, and then trimmed or edited.
# - It grew out of sight: while IN was moved or not mounted, or another host had the same path.
{ place = tag($11, "machine") FS $5 FS $6 }
$8 == "gone" { in_sight[place] = "" }

$7 $8 == "resultsok" && split($12, text, ":") && split($3, stat, ":") && text[2] + 0 > $10 + 0 {
    entry = $1 ":" text[3]
    if ($10 != "-") {
        gain[entry] = text[2] - $10
    } else if (!(entry in rows)) {
        suggest(last = place in version ? version[place] : version[$6])
        if (version[$6, stat[4]] != last)
            suggest(version[$6, stat[4]])
    }
    rows[entry] = text[2] + 0
    version[place] = version[$6] = version[$6, stat[4]] = in_sight[place] = entry
}

# A gain of 0 is one that only history.sh knows.
function suggest(earlier,    is_unseen) {
    is_unseen = earlier != "" && earlier != in_sight[place] && text[2] + 0 > rows[earlier]
    if (is_unseen || earlier in gain) {
        print entry, text[2], earlier, (gain[earlier] ? gain[earlier] : is_unseen * rows[earlier])
        gain[entry] = 0
    }
}
