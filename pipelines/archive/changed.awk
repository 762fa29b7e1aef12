# Compares IN with its records. Reads the lost entries, the listing and the records, and writes
#   old    the lines that still hold           new    lines for which no file need be read
#   logs   the last line of each benchmark log that is not as it was, with "changed" or "gone"
# Prints "stat, path, mode, readers, group, earlier" for each file to store. `earlier` has SUM:SIZE
# of the versions that it may have grown from: the last with its inode, and the last with its path.
FILENAME == ARGV[1] { lost[$1] }
FILENAME == ARGV[2] { listed[$3] = $0 }
FILENAME == ARGV[3] && $5 == ENVIRON["FOLDER"] { latest[tag($11, "machine"), $6] = $0 }

END {
    for (key in latest)
        if (($0 = latest[key]) && $8 != "gone")
            compare(starts(key, tag(ENVIRON["TAGS"], "machine") SUBSEP))
    for (path in listed) {
        if (path in known)
            continue
        $0 = listed[path]; split($1, stat, ":")
        if ($6 == "f")
            print $1, path, $2, $4, $7, by_inode[stat[4]] " " (by_path[path] == by_inode[stat[4]] ? "" : by_path[path])
        else
            print "-", ENVIRON["TODAY"], $1, $2, ENVIRON["FOLDER"], path, ($6 == "d" ? "folder" : "link"), "ok", "-",
                  "-", ENVIRON["TAGS"], $8, $4, $7, ENVIRON["STORED"], ENVIRON["DATED"] >"new"
    }
}

# `own` is false for another machine's line: that machine may have a folder of the same name.
function compare(own,    now, stat, fate) {
    fate = !($6 in listed) ? "gone" : split(listed[$6], now) && now[1] == $3 && !($1 in lost) ? "same" : "changed"
    if (fate != "same" && $7 == "results")
        print $0, (own ? fate : "-") >"logs"
    if (fate != "same" && $1 != "-" && split($3, stat, ":"))
        by_inode[stat[4]] = by_path[own ? $6 : ""] = $1 ":" stat[1]
    if (fate == "gone" && own && !ENVIRON["UNLISTED"]) {
        $2 = ENVIRON["TODAY"]; $8 = "gone"; $15 = ENVIRON["STORED"]; $16 = ENVIRON["DATED"]
        print >"new"
        return
    }
    print >"old"
    if (fate == "same" && (own || $1 != "-") && ++known[$6] && $4 FS $13 FS $14 != now[2] FS now[4] FS now[7]) {
        $4 = now[2]; $13 = now[4]; $14 = now[7]
        print >"new"
    }
}
