# Functions for every awk program here. Plain POSIX awk; users' text comes from files or ENVIRON.
BEGIN {
    FS = OFS = "\t"
    CONVFMT = OFMT = "%.15g"
    PAUSE_SECONDS = 20 * 3600 # a longer pause between results parts two runs
}

function hash(text,    i, sum) {
    if (!("a" in byte_of))
        for (i = 1; i < 256; i++)
            byte_of[sprintf("%c", i)] = i
    for (i = length(text); i; i--)
        sum = (sum * 4099 + byte_of[substr(text, i, 1)]) % 999999999989
    return sum
}

function counted(count, noun) {
    return count " " noun (count == 1 ? "" : "s")
}

function starts(text, prefix) {
    return substr(text, 1, length(prefix)) == prefix
}

# Who can read both of two things. Each is "READERS<tab>CLOSER", as in list_files. Two different
# groups leave only the owner.
function fewer_readers(one, other) {
    if (one ~ /^all/ || other ~ /^all/)
        return one ~ /^all/ ? other : one
    if (one ~ /^owner/ || other !~ /^owner/ && one + 0 == other + 0)
        return one
    sub(/^[0-9]+/, "owner", other)
    return other
}

# Whether `path` lies below one of the keys of `folders`, each of which ends in a slash or is empty.
function below(path, folders,    at, step) {
    for (at = 0; !(substr(path, 1, at) in folders); at += step)
        if (!(step = index(substr(path, at + 1), "/")))
            return 0
    return 1
}

# Seconds since 1970 as ISO 8601 UTC. Years start in March here, so that the leap day comes last.
function iso_date(seconds,    days, year, month, time) {
    time = seconds % 86400
    days = int(seconds / 86400) + 719468
    year = int(days / 365.2425) + 1
    while (days_before(year) > days)
        year--
    days -= days_before(year)
    month = int((5 * days + 2) / 153)
    return sprintf("%04d-%02d-%02dT%02d:%02d:%02dZ", year + (month > 9), (month + 2) % 12 + 1,
                   days - int((153 * month + 2) / 5) + 1, time / 3600, time / 60 % 60, time % 60)
}

function days_before(year) {
    return 365 * year + int(year / 4) - int(year / 100) + int(year / 400)
}

function csv_cell(text) {
    sub(/^[-=+@']/, "'&", text)
    gsub(/"/, "\"\"", text)
    return text ~ /[",]/ ? "\"" text "\"" : text
}

# The CSV record that starts on the current line.
function whole_row(    row) {
    row = $0
    while (index(row, "\"") && gsub(/"/, "\"", row) % 2 && (getline) > 0)
        row = row "\n" $0
    return row
}

# The cells of a results row from `function` to the one numbered `last`, less any quoted text.
function result_cells(row, last,    cell, i, key) {
    gsub(/"[^"]*"/, "", row)
    split(row, cell, ",")
    for (i = 5; i <= last; i++)
        key = key "," cell[i]
    return key
}

# The plain text of the finding on this line of flopsum's HTML, or "".
function finding_in(line) {
    if (!sub(/^<p class="finding">/, "", line))
        return ""
    sub(/<\/p>$/, "", line)
    gsub(/\t/, " ", line)
    gsub(/&lt;/, "<", line)
    gsub(/&gt;/, ">", line)
    gsub(/&quot;/, "\"", line)
    gsub(/&#39;/, "'", line)
    gsub(/&amp;/, "\\&", line)
    return line
}
