# Reads the lines of all runs. Prints "kind, sha256, mtime, mode, readers, group, link, path" for the
# last version of each path, newest first. The kind is file, link, folder, gone_folder or pruned.
{
    folder = $5 == "/" ? $5 : $5 "/"
    for (shared = NR == 1 ? folder : shared; !starts(folder, shared); )
        sub(/[^\/]*\/?$/, "", shared)
    key = tag($11, "machine") FS folder ($6 == "." ? "" : $6 "/")
    if ($15 != stored) {
        stored = $15; newest_before = newest
    }
    newest = $1 != "-" && $8 != "gone" && $2 > newest ? $2 : newest
    # What took a file's place with an older time, as after `mv next cur`, came when it was stored.
    date = $16 == "file" && key in last && $2 <= newest_before ? substr($15, 1, 20) : $2
    if (ENVIRON["DATE"] != "" && date > ENVIRON["DATE"] || (gone[key] = $8 == "gone"))
        next
    lines[NR] = $0
    split($3, stat, ":")
    keys[last[key] = NR] = holder[content(), stat[2]] = holder[$16 == "-" ? "" : $9, stat[4]] = key
}

END {
    for (key in last) {
        $0 = lines[last[key]]
        path = substr(key, index(key, FS))
        machines_differ += path in content_at && content_at[path] != content()
        content_at[path] = content()
    }
    for (i = NR; i; i--) {
        if (!(i in keys) || last[key = keys[i]] != i || !($0 = lines[i]) || !split($3, stat, ":") || !split(key, part))
            continue
        gsub(/\//, "_", part[1])
        path = "./" (machines_differ && part[1] != "" ? "machine=" part[1] "/" : "") substr(part[2], length(shared) + 1)
        kind = $7 == "folder" && gone[key] ? "gone_folder" : $1 == "-" ? $7 : $17 == "pruned" ? $17 : "file"
        # A file that was renamed comes back under its new name only, even if it grew there.
        if (!gone[key] || $7 == "folder" || holder[content(), stat[2]] == key && !($1 != "-" && ($1, stat[4]) in holder))
            print kind, $1, (2 in stat ? stat[2] : 0), $4, $13, $14, $12, substr(path, 1, length(path) - 1)
    }
}

function content() { return $7 == "link" ? $12 : $1 }
