# Reads records' lines, and prints "sha256, mtime, mode, path" for the version of each path that
# changed last. Files from several folders keep what tells those folders apart.
{
    folder = $5 == "/" ? $5 : $5 "/"
    if (NR == 1)
        shared = folder
    while (!starts(folder, shared))
        sub(/[^\/]*\/?$/, "", shared)
    if (ENVIRON["DATE"] != "" && $2 > ENVIRON["DATE"])
        next
    split($3, stat, ":")
    path = folder $6
    if (stat[3] + 0 >= changed_at[path]) {
        changed_at[path] = stat[3] + 0
        newest[path] = $1 OFS stat[2] OFS $4
    }
}

END {
    for (path in newest)
        print newest[path], substr(path, length(shared) + 1)
}
