# The end of list_files: leaves out what is no input, and works out who can read the rest. It reads
#   f|d|l MODE GROUP DEVICE INODE STAT PATH    ./PATH was found, /PATH is a real path above one
#   text TEXT                                  what the link on the line before says
#   follow ./PATH, and then real /PATH         a link that leads out of the folder, and where to
#   INODE -rw-r-----+ ...                      from ls: the + is an access list
BEGIN { FS = " "; readers_of[""] = "all\t-"; skipped[""] = 0; every_name = ENVIRON["EVERY_NAME"] }

$1 == "text" { text[path] = substr($0, 6) }
$1 == "follow" { outside = (path = substr($0, 8)) != "." }
$1 == "real" { real[path] = substr($0, 6) }
$1 + 0 && $2 ~ /\+$/ { has_access_list[$1] }
$1 !~ /^[fdl]$/ { next }
{ facts[path = substr($0, length($1 $2 $3 $4 $5 $6) + 7)] = $1 " " $2 " " $3 " " $4 " " $5 " " $6 " " outside }

$1 == "f" && index(path, "flopkit") {
    if (path ~ /^\..*\/flopkit-archive$/ && (getline line <path) > 0 && starts(line, "flopkit archive, format "))
        skipped[parent(path)] = 1
    if (match(path, /\/\.flopkit\/[a-z]+\/outputs$/))
        while ((getline line <path) > 0)
            output[substr(path, 1, RSTART) line]
    if (match(path, /\/\.flopkit\/report\/asked\//)) { # each question has an answer in totals/
        answer = substr(path, 1, RSTART) "totals/" substr(path, RSTART + RLENGTH)
        output[answer ".csv"] = output[answer ".svg"] = ""
    }
    close(path)
}

END {
    for (path in facts) {
        $0 = facts[path]; folder = parent(path)
        if (path ~ /^\// || is_skipped($1 == "d" ? path : folder) || $1 == "f" && is_output(path, folder))
            continue
        line = ($1 == "d" ? "-" : $6) OFS $2 OFS (path == "." || path == "./-" && !every_name ? path : substr(path, 3)) # "-" is stdin
        if (every_name)
            print line, readers(path, folder), $1, $3, ($1 == "l" ? text[path] : "-")
        else if ($1 == "f" && (!((file = $4 " " $5) in name) || $7 path < name[file])) {
            name[file] = $7 path # of several names, the first that needs no link
            lines[file] = line OFS readers(path, folder)
        }
    }
    for (file in lines)
        print lines[file]
}

function parent(path) {
    return !match(path, /.*\//) || path == "/" ? "" : substr(path, 1, RLENGTH - (RLENGTH > 1))
}

function is_skipped(folder) {
    if (!(folder in skipped))
        skipped[folder] = folder ~ /\/\.flopkit$/ || is_skipped(parent(folder))
    return skipped[folder]
}

# A user may keep files of their own in a report's folders.
function is_output(path, folder) {
    return path in output || folder in output && (path ~ /\/totals\/[a-z]+\.csv$/ ||
        match(path, /-[0-9a-f]+\.(csv|svg|html)$/) && index(substr(path, RSTART), ".") == 13)
}

# Two cells: "all", a group's number or "owner", and the path that keeps the others out.
function readers(path, folder,    fact, may, own) {
    if (path in readers_of)
        return readers_of[path]
    split(facts[path], fact, " ")
    may = fact[1] == "d" ? "1357" : "4567" # the digits that let one enter a folder, or read a file
    # With an access list, the group's bits are only the most that anyone on the list may do.
    own = !index(may, substr(fact[2], length(fact[2]) - 1, 1)) ? "owner" : index(may, substr(fact[2], length(fact[2]))) ? "all" : \
          fact[5] in has_access_list ? "owner" : fact[3]
    own = path in real ? readers(real[path], parent(real[path])) : own "\t" (own == "all" ? "-" : path)
    return readers_of[path] = fewer_readers(folder in readers_of ? readers_of[folder] : readers(folder, parent(folder)), own)
}
