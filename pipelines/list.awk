# The end of list_files: leaves out what is no input, and works out who can read the rest. It reads
#   f|d|l MODE GROUP DEVICE INODE STAT PATH    ./PATH was found, /PATH is a real path above one
#   text TEXT                                  what the link on the line before says
#   follow ./PATH, and then real /PATH         a link that leads out of the folder, and where to
#   INODE -rw-r-----+ ...                      from ls: the + is an access list
BEGIN { FS = " " }

$1 == "text" { text[path] = substr($0, 6); next }
$1 == "follow" { outside = (path = substr($0, 8)) != "."; next }
$1 == "real" { real[path] = substr($0, 6); next }
$2 ~ /\+$/ { has_access_list[$1] }
$1 !~ /^[fdl]$/ { next }

{
    path = substr($0, length($1 $2 $3 $4 $5 $6) + 7)
    if (path ~ /^\./ && !(path in facts))
        paths[++count] = path
    facts[path] = $1 " " $2 " " $3 " " $4 " " $5 " " $6 " " outside
    if (path ~ /^\..*\/flopkit-archive$/ && $1 == "f" && (getline line <path) > 0 &&
        starts(line, "flopkit archive, format "))
        skipped[parent(path)]
    if (match(path, /\/\.flopkit\/[a-z]+\/outputs$/) && $1 == "f")
        while ((getline line <path) > 0)
            output[substr(path, 1, RSTART) line]
    close(path)
}

END {
    for (i = 1; i <= count; i++) {
        $0 = facts[path = paths[i]]
        if (is_skipped(path) || $1 == "f" && is_output(path))
            continue
        if (ENVIRON["EVERY_NAME"])
            print ($1 == "d" ? "-" : $6), $2, (path == "." ? path : substr(path, 3)), readers(path), $1, $3,
                  ($1 == "l" ? text[path] : "-")
        else if ($1 == "f" && (!(($4, $5) in name) || $7 path < name[$4, $5]))
            name[$4, $5] = $7 path # of several names, the first that needs no link
    }
    for (file in name) {
        $0 = facts[path = substr(name[file], 2)]
        print $6, $2, (path == "./-" ? path : substr(path, 3)), readers(path) # "-" is stdin
    }
}

function parent(path) {
    return !sub(/\/[^\/]+$/, "", path) ? "" : path == "" ? "/" : path
}

function is_skipped(path) {
    return path != "" && (path in skipped || path ~ /\/\.flopkit$/ || is_skipped(parent(path)))
}

# A user may keep files of their own in a report's folders.
function is_output(path) {
    return path in output || parent(path) in output &&
           (path ~ /\/totals\/[a-z]+\.csv$/ ||
            match(path, /-[0-9a-f]+\.(csv|svg|html)$/) && index(substr(path, RSTART), ".") == 13)
}

# Prints as two cells: "all", a group's number or "owner", and the path that keeps the others out.
function readers(path,    fact, bit, own) {
    if (path == "")
        return "all\t-"
    if (path in readers_of)
        return readers_of[path]
    split(facts[path], fact, " ")
    bit = fact[1] == "d" ? "[1357]" : "[4567]"
    # With an access list, the group's bits are only the most that anyone on the list may do.
    own = fact[2] ~ bit bit "$" ? "all" : fact[2] ~ bit ".$" && !(fact[5] in has_access_list) ? fact[3] : "owner"
    own = path in real ? readers(real[path]) : own "\t" (own == "all" ? "-" : path)
    return readers_of[path] = fewer_readers(readers(parent(path)), own)
}
