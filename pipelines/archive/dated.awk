# Reads the lines of counted.awk, then those entries' tables one after another. Puts a date and the
# tag `machine` in front of each row. A table's own columns of those names get the prefix log_.
#
# What a stage adds to a log completes the run before it, until the log begins again: with its
# first case at the start of the stage, or with any case that the run has, after a long pause.
BEGIN { STAGE_WORDS = 4 }

FILENAME == ARGV[1] {
    dates[NR] = $2
    machines[NR] = match(" " $6, / machine=[^ ]*/) ? csv_cell(substr($6, RSTART + 8, RLENGTH - 9)) : ""
    stages[NR] = $7
    next
}

/^source,line,producer,/ {
    end_run()
    start_table()
    next
}

words <= STAGE_WORDS {
    print dates[entry] "," machines[entry] "," whole_row()
    next
}

{
    row = whole_row()
    this_case = result_cells(row, 16)
    if (!rows)
        first_case = this_case
    at_start = 0
    while (rows >= word[stage] + 0 && stage + STAGE_WORDS < words)
        next_stage()
    if (at_start && this_case == first_case || after_pause && this_case in cases) {
        end_run()
        run_date = word[stage + 1]
    }
    rows++
    cases[this_case]
    held[++held_count] = row
    # A run keeps its date, unless it has gone on for another day. Rotation also sets a new time.
    if (rows == word[stage] && (after_pause && !rotated || run_date == "-"))
        run_date = word[stage + 1]
}

END { end_run() }

function start_table(    header) {
    header = $0 ","
    sub(/,date,/, ",log_date,", header)
    sub(/,machine,/, ",log_machine,", header)
    if (header != last_header)
        print "date,machine," substr(header, 1, length(header) - 1)
    last_header = header
    words = split(stages[++entry], word, " ")
    stage = 1
    rows = 0
    run_date = word[2]
}

function next_stage() {
    at_start = 1
    after_pause = word[stage + STAGE_WORDS + 2] - word[stage + 2] > PAUSE_SECONDS
    rotated = word[stage + STAGE_WORDS + 3] != word[stage + 3]
    stage += STAGE_WORDS
}

function end_run(    i) {
    for (i = 1; run_date != "-" && i <= held_count; i++)
        print run_date "," machines[entry] "," held[i]
    held_count = after_pause = split("", cases)
}
