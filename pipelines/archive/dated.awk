# Reads the lines of runs.awk, then those entries' tables one after another. Prints each run's rows
# behind its date and its tags `machine` and `commit`. A table's own columns of those names get the
# prefix log_, and its source is the log's path again.
FILENAME == ARGV[1] { entries += $1 != entry; entry = $1; pieces[entries, ++piece_count[entries]] = $0; next }
/^source,line,producer,/ { print_pieces(); header = $0 ","; table++; next }
{ rows[++count] = $0 }
index($0, "\"") { while (gsub(/"/, "\"", rows[count]) % 2 && (getline) > 0) rows[count] = rows[count] "\n" $0 }
END { print_pieces(); exit table != entries }

function print_pieces(    at, piece, last, source, i) {
    for (at = 1; at <= piece_count[table] && split(pieces[table, at], piece); at++) {
        names = "," header; cells = ""
        put_first("commit", tag(piece[7], "commit")); put_first("machine", tag(piece[7], "machine")); put_first("date", piece[6])
        if (names != last_names)
            print substr(last_names = names, 2, length(names) - 2)
        source = cells csv_cell(piece[8])
        last = piece[3] != "" && piece[3] < count ? piece[3] : count
        for (i = piece[2] + 0; i <= last; i++)
            print index(rows[i], piece[1]) ? source substr(rows[i], index(rows[i], ",")) : cells rows[i]
    }
    count = 0
}

function put_first(name, value) {
    if (value != "") {
        sub("," name ",", ",log_" name ",", names)
        names = "," name names; cells = csv_cell(value) "," cells
    }
}

function csv_cell(text) {
    sub(/^[-=+@']/, "'&", text)
    gsub(/"/, "\"\"", text)
    return text ~ /[",]/ ? "\"" text "\"" : text
}
