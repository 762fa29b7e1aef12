# The end of list_files. Reads "file|link device:inode key mode ./path", true files first.
BEGIN { FS = " " }

($1 == "link" || ENVIRON["HARD_LINKS"] != "kept") && $2 in seen { next }

{
    seen[$2]
    path = substr($0, length($1 $2 $3 $4) + 7)
    if (path ~ /(^|\/)flopkit-archive$/ && marks_archive("./" path)) {
        skipped_folders[substr(path, 1, length(path) - length("flopkit-archive"))]
    } else if (match(path, /(^|\/)\.flopkit\//)) {
        folder = substr(path, 1, RSTART + RLENGTH - 1 - length(".flopkit/"))
        if (substr(path, RSTART + RLENGTH) ~ /^[a-z]+\/outputs$/) {
            while ((getline name <("./" path)) > 0) {
                skipped_files[folder name]
                report_folders[folder name "/"]
            }
            close("./" path)
        }
    } else {
        paths[++count] = path
        facts[count] = $3 OFS $4
    }
}

END {
    for (i = 1; i <= count; i++)
        if (!(paths[i] in skipped_files) && !below(paths[i], skipped_folders) && !is_output(paths[i]))
            print facts[i], (paths[i] == "-" ? "./-" : paths[i]) # the tools read "-" as stdin
}

# A user may keep files of their own among a report's.
function is_output(path) {
    return below(path, report_folders) &&
           (path ~ /(^|\/)totals\/(loops|results|dbcsr|events|comparison)\.csv$/ ||
            match(path, /-[0-9a-f]+\.(csv|svg|html)$/) && index(substr(path, RSTART), ".") == 13)
}

function marks_archive(file,    line) {
    getline line <file
    close(file)
    return starts(line, "flopkit archive, format ")
}
