#!/usr/bin/env bash
# layers.sh FILE...: includes run one way (base, io, csv, cli, tables, tools), tools never include
# each other, and kernels/ includes only lib/base.
awk '
function part(path,    name) {
    split(path, name, "/")
    return name[1] == "lib" || name[1] == "tools" ? name[1] "/" name[2] : name[1]
}
BEGIN {
    for (n = split("base io csv cli tables", layers); n; n--) level["lib/" layers[n]] = n
}
/^#include "/ && FILENAME !~ /^tests/ {
    split($0, quoted, "\"")
    from = part(FILENAME)
    to = part(quoted[2])
    if (from == "kernels" && to == "lib/base") next
    if (from == to || (from ~ /^tools/ && to !~ /^tools/) || (to in level && from in level && level[to] < level[from]))
        next
    printf "%s:%d: %s may not include %s\n", FILENAME, FNR, from, to
    failed = 1
}
END { exit failed }' "$@"
