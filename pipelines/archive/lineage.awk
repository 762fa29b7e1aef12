# Finishes a run's record. Reads the runs' records, the new lines, and then the tables of the
# benchmark logs among those. A log's line comes with "BYTES:SHA256" and its first line of text.
#
# Rotation may give a log that has grown another name and inode, so its earlier version is looked
# for by content. Only those with the same opening need comparing, once for each length.
FILENAME == ARGV[1] {
    if ($12 ~ /:/)
        earlier[++earlier_count] = $1 ":" $12
    next
}

FILENAME == ARGV[2] {
    lines[++line_count] = $0
    if ($12 != "-")
        logs[++log_count] = line_count
    next
}

/^source,line,producer,/ { at = logs[++table_count]; next }

{
    row = whole_row()
    if (!rows[at]++)
        first_result[at] = result_cells(row, 20)
}

END {
    for (i = 1; i <= earlier_count; i++)
        remember(earlier[i])
    for (at = 1; at <= line_count; at++) {
        $0 = lines[at]
        if ($12 != "-") {
            $12 = hash($13 first_result[at]) ":" rows[at] + 0 ":" $12
            if ($10 == "-" || $10 == 0)
                find_shorter()
            remember($1 ":" $12)
        }
        print $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12
    }
}

function remember(version,    part) {
    split(version, part, ":")
    if (!part[3] || part[5] in entry_with)
        return
    entry_with[part[5]] = part[1]
    rows_with[part[5]] = part[3]
    if (!has_length[part[2], part[4]]++)
        lengths[part[2]] = lengths[part[2]] " " part[4]
}

function find_shorter(    text, bytes, i, longest, command, sum) {
    split($12, text, ":")
    if (text[4] in entry_with)
        return
    for (i = split(lengths[text[1]], bytes, " "); i; i--) {
        if (bytes[i] <= longest + 0 || bytes[i] >= text[3] + 0)
            continue
        command = "gzip -cd <\"$ARCHIVE\"/entries/" $1 "/raw.gz | gzip -cdf | head -c " bytes[i] + 0
        command = "(" command ") 2>/dev/null | sha256sum"
        command | getline sum
        close(command)
        if ((sum = substr(sum, 1, 64)) in entry_with) {
            longest = bytes[i]
            $9 = entry_with[sum]
            $10 = rows_with[sum]
        }
    }
}
