# Counts `perf script`'s samples by thread and by offset in a module, and adds new modules to the
# file `modules`. A process's mappings are a list, newest first, which its forks share.
function hex(text,    i, n) {
    while (++i <= length(text)) n = 16 * n + index("123456789abcdef", substr(text, i, 1))
    return n
}
BEGIN { modules = ENVIRON["modules"]; while ((getline < modules) > 0) id[substr($0, index($0, "\t") + 1)] = ++known }
$3 ~ event && $1 + 0 {
    if (!((key = $1 " " $4 " " newest[$1 + 0]) in site)) {
        ip = hex($4); name = substr($0, index($0, " " $4 " ") + length($4) + 2)
        for (m = newest[$1 + 0]; m && (ip < low[m] || ip >= low[m] + size[m]);) m = older[m]
        file = m ? path[m] : ip > 2 ^ 63 ? "[kernel.kallsyms]" : "[unknown]"
        if (!(file in id)) print (id[file] = ++known) " " at[m] + 0 "\t" file >>modules
        site[key] = sprintf("%s %d %x", $1, id[file], file ~ /^\/[^\/]/ ? ip - low[m] + offset[m] : 0) "\t" name
        if (!($1 in first)) first[$1] = $2 + 0
    }
    count[site[key]]++; busy += $2 - now < 2 * period && $2 - now >= 0 ? $2 - now : period; last[$1] = now = $2 + 0
    next
}
$3 == "PERF_RECORD_LOST" { print "lost", $5 }
$3 ~ /^PERF_RECORD_FORK/ { split($3, pids, /[(:]+/); newest[pids[2]] = newest[pids[4]] }
$3 ~ /^PERF_RECORD_MMAP/ {
    split($5, span, /[()]/); low[NR] = hex(span[1]); size[NR] = hex(span[2]); offset[NR] = hex($7)
    older[NR] = newest[$4 + 0]; newest[$4 + 0] = NR; at[NR] = int($2); sub(/^.*\]: [-rwxps]+ /, ""); path[NR] = $0
}
END {
    for (thread in first) printf "thread %s/%s %.6f %.6f %.9f\n", run, thread, first[thread], last[thread], period
    for (key in count) { split(key, part, "\t"); print "sample " run "/" part[1], count[key], part[2] }
    printf "busy %.6f\n", busy
}
