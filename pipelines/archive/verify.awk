# Reads four parts, with an empty line between them: the names of the entries, sha256sum's lines
# for all stored files, the pruned records, and the runs' records. Runs in the archive's folder.
!NF { part++; next }

part == 0 { entries[$0] = ""; entry_count++; next }

part == 1 {
    split(substr($0, 67), name, "/")
    if (name[1] == "entries") {
        entries[name[2]] = entries[name[2]] substr($0, 1, 66) name[3] "\n"
        sum_of[name[2], name[3]] = substr($0, 1, 64)
    } else if (++record_count && !index(name[2], "-" substr($0, 1, 16) ".")) {
        fault(substr($0, 67) " is damaged: its checksum differs from the one in its name")
    }
    next
}

part == 2 { pruned[$1, $3]; next }

$1 != "sha256" {
    source_of[$1] = " (" $6 ", " $2 ")"
    if (!(($1, $3) in pruned))
        needed[$1]
}

END {
    for (entry in entries)
        check_entry(entry)
    for (entry in needed)
        if (!(entry in entries) && !exists("entries/" entry "/SHA256SUMS"))
            fault("entries/" entry " is missing" source_of[entry])
    if (!faults)
        print entry_count + 0 (entry_count == 1 ? " entry" : " entries") " and " \
            counted(record_count + 0, "record") " are whole"
    exit faults > 0
}

function check_entry(entry,    file, line, listed, name, before) {
    file = "entries/" entry "/SHA256SUMS"
    before = faults
    while ((getline line <file) > 0) {
        listed = listed line "\n"
        name = substr(line, 67)
        if (name !~ /^(about\.tsv|raw|table\.csv)\.gz$/)
            continue
        if (!((entry, name) in sum_of))
            fault("entries/" entry "/" name " is missing or unreadable" source_of[entry])
        else if (sum_of[entry, name] != substr(line, 1, 64))
            fault("entries/" entry "/" name source_of[entry] " differs from its checksum in " file)
    }
    close(file)
    if (faults == before && (listed != entries[entry] || !((entry, "raw.gz") in sum_of)))
        fault(file " is damaged, missing or unreadable" source_of[entry])
}

# An entry may have been published since they were listed.
function exists(file,    line, found) {
    found = (getline line <file) > 0
    close(file)
    return found
}

function fault(text) {
    faults++
    print text
}
