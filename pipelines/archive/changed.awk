# Picks the files that need storing. Reads the names of the entries, the pruned records, the runs'
# records, and the listing of IN.
# Prints "0, date" for each date in use, then "mtime, stat, mode, path, follows" for each file,
# where `follows` is the entry of which it may be a longer version.
FILENAME == ARGV[1] { stored[$1]; next }
FILENAME == ARGV[2] { pruned[$1, $3]; next }

FILENAME == ARGV[3] {
    if (!($2 in dates))
        print 0, dates[$2] = $2
    if ($5 != ENVIRON["FOLDER"] || !($1 in stored || ($1, $3) in pruned))
        next
    known[$6, $3]
    lines[++line_count] = $0
    next
}

!(($3, $1) in known) {
    if (!indexed++)
        index_lines()
    split($1, stat, ":")
    name = plain_name($3)
    # Where times are whole seconds, a file may change again and keep them. Look again next time.
    unsettled = stat[3] ~ /\.0*$/ && stat[3] + 2 >= ENVIRON["NOW"] + 0
    print int(stat[2]), $1 (unsettled ? ":unsettled" : ""), $2, $3,
          (name in newest ? newest[name] : stat[4] in newest ? newest[stat[4]] : "-")
}

# A log stays the same log when it is renamed (so we go by inode too) or gzipped.
function index_lines(    i, cell, stat) {
    for (i = 1; i <= line_count; i++) {
        split(lines[i], cell, FS)
        split(cell[3], stat, ":")
        keep_newest(plain_name(cell[6]), cell[1], stat[3] + 0)
        keep_newest(stat[4], cell[1], stat[3] + 0)
    }
}

function keep_newest(key, sum, time) {
    if (time >= changed_at[key]) {
        changed_at[key] = time
        newest[key] = sum
    }
}

function plain_name(path) {
    sub(/\.gz$/, "", path)
    return "/" path
}
