# Reads four parts, with an empty line between them: the names of the entries, sha256sum's lines
# for all stored files, the pruned records, and the runs' records. Runs in the archive's folder.
BEGIN { MOST_SOURCES = 10 }

!NF { part++; next }

part == 0 { entries[$0] = ""; entry_count++; next }

part == 1 {
    split(substr($0, 67), name, "/")
    if (name[1] == "entries") {
        entries[name[2]] = entries[name[2]] substr($0, 1, 66) name[3] "\n"
        sum_of[name[2], name[3]] = substr($0, 1, 64)
    } else if (++record_count && !index(name[2], "-" substr($0, 1, 16) ".")) {
        fault(substr($0, 67) " is damaged: its checksum differs from the one in its name")
        lost_record = 1
    }
    next
}

part == 2 { pruned[$1, $3]; next }

$1 != "sha256" {
    if (!named[$1, $5, $6]++)
        add_source($1, $5, $6, $2)
    if (!(($1, $3) in pruned))
        needed[$1]
}

END {
    for (entry in entries) {
        if (lost_record && !(entry in sources))
            fault("no readable record names " source_of(entry) ": restore finds it, history does not")
        check_entry(entry)
    }
    for (entry in needed)
        if (!(entry in entries) && !exists("entries/" entry "/SHA256SUMS"))
            fault("entries/" entry " is missing: " source_of(entry) " cannot be restored")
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
            damage(entry, name, "is missing or unreadable")
        else if (sum_of[entry, name] != substr(line, 1, 64))
            damage(entry, name, "differs from its checksum in " file)
    }
    close(file)
    if (faults == before && (listed != entries[entry] || !((entry, "raw.gz") in sum_of)))
        damage(entry, "SHA256SUMS", "is damaged, missing or unreadable")
}

function damage(entry, name, what,    sum) {
    sum = output_for(entry, "raw.gz", "sha256sum")
    fault("entries/" entry "/" name " " what ": " source_of(entry) \
          (substr(sum, 1, 64) == entry ? " can still be restored" : " cannot be restored"))
}

function add_source(entry, folder, path, date) {
    if (++source_count[entry] <= MOST_SOURCES)
        sources[entry] = (source_count[entry] > 1 ? sources[entry] ", " : "") folder "/" path " of " date
}

# Where an entry came from: by the records, or else by its own account.
function source_of(entry,    fact, more) {
    if (!(entry in sources) &&
        split(output_for(entry, "about.tsv.gz", "sed -n 2,4p | cut -f2 | paste -s"), fact, FS) == 3)
        add_source(entry, fact[2], fact[3], fact[1])
    more = source_count[entry] - MOST_SOURCES
    return !(entry in sources) ? "a file of unknown name" : sources[entry] (more > 0 ? " and " more " more" : "")
}

# The first line that `filter` prints for an entry's file, gunzipped.
function output_for(entry, name, filter,    command, line) {
    if (entry !~ /^[0-9a-f]+$/)
        return ""
    command = "gzip -cd 2>/dev/null <entries/" entry "/" name " | " filter
    command | getline line
    close(command)
    return line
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
