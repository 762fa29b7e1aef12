# Reads the lines of counted.awk, then those entries' tables one after another. Puts a date and the
# tag `machine` in front of each row. A table's own columns of those names get the prefix log_.
#
# A log that grew holds several runs if, at the end of a stage, it starts its first case again.
FILENAME == ARGV[1] {
    dates[NR] = $2
    machines[NR] = match(" " $6, / machine=[^ ]*/) ? csv_cell(substr($6, RSTART + 8, RLENGTH - 9)) : ""
    stages[NR] = $7
    next
}

/^source,line,producer,/ {
    end_run(dates[entry])
    start_table()
    next
}

{
    row = $0
    while (index(row, "\"") && gsub(/"/, "\"", row) % 2 && (getline) > 0)
        row = row "\n" $0
    if (stages[entry] == "") {
        print dates[entry] "," machines[entry] "," row
        next
    }
    if (!rows)
        first_case = case_of(row)
    else if (rows in stage_date && case_of(row) == first_case)
        end_run(stage_date[rows])
    rows++
    held[++held_count] = row
}

END { end_run(dates[entry]) }

function start_table(    header, word, i) {
    header = $0 ","
    sub(/,date,/, ",log_date,", header)
    sub(/,machine,/, ",log_machine,", header)
    if (header != last_header)
        print "date,machine," substr(header, 1, length(header) - 1)
    last_header = header
    rows = split("", stage_date)
    for (i = split(stages[++entry], word, " "); i > 0; i -= 2)
        stage_date[word[i - 1]] = word[i]
}

function end_run(date,    i) {
    for (i = 1; date != "-" && i <= held_count; i++)
        print date "," machines[entry] "," held[i]
    held_count = 0
}

# The cells from function to diag.
function case_of(row,    cell, i, key) {
    gsub(/"[^"]*"/, "", row)
    split(row, cell, ",")
    for (i = 5; i <= 16; i++)
        key = key "," cell[i]
    return key
}
