# Dates the files from changed.awk, which come oldest first. Prints "stat, mode, path, date,
# follows". Files that arrive together are one run, dated by the newest, unless they are a backlog:
# a long pause between two of them parts two runs.
NF == 2 { taken[$2]; next }

{
    if (count && $1 - newest > PAUSE_SECONDS)
        end_run()
    newest = $1 < 0 ? 0 : $1 > ENVIRON["NOW"] + 0 ? ENVIRON["NOW"] : $1
    files[++count] = $2 OFS $3 OFS $4
    follows[count] = $5
}

END { end_run() }

function end_run(    i, date) {
    while ((date = iso_date(newest)) in taken)
        newest++
    for (i = 1; i <= count; i++)
        print files[i], (ENVIRON["DATE"] != "" ? ENVIRON["DATE"] : date), follows[i]
    count = 0
}
