# Counts `perf script`'s samples by thread and by offset in a module, and adds new modules to the
# file `modules`. A process's mappings are a list, newest first, which its forks share.
function hex(text,    i, n) {
    while (++i <= length(text)) n = 16 * n + index("123456789abcdef", substr(text, i, 1))
    return n
}
function locate(ip,    m, file) {
    for (m = newest[$1 + 0]; m && (ip < low[m] || ip >= low[m] + size[m]);) m = older[m]
    file = m ? path[m] : ip > 2 ^ 63 ? "[kernel.kallsyms]" : "[unknown]"
    if (!(file in id)) print (id[file] = ++known) " " (m ? inode[m] : 0) "\t" file >>ENVIRON["modules"]
    if (!($1 in first)) first[$1] = $2 + 0
    ip = file ~ /^\/[^\/]/ ? ip - low[m] + offset[m] : 0
    return sprintf("%s %d %x\t", $1, id[file], ip) substr($0, index($0, " " $4 " ") + length($4) + 2)
}
BEGIN { while ((getline < ENVIRON["modules"]) > 0) id[substr($0, index($0, "\t") + 1)] = ++known }
$3 ~ event && $1 != "0/0" {
    if (!(site = sites[$1 $4])) site = sites[$1 $4] = locate(hex($4))
    count[site]++; gap = $2 - now; last[$1] = now += gap; busy += gap >= 0 && gap < 2 * period ? gap : period
    next
}
$3 == "PERF_RECORD_LOST" { print "lost", $5 }
$3 ~ /^PERF_RECORD_FORK/ { split($3, pids, /[(:]+/); newest[pids[2]] = newest[pids[4]] }
$3 ~ /^PERF_RECORD_MMAP/ {
    split($5, span, /[()]/); low[NR] = hex(span[1]); size[NR] = hex(span[2]); offset[NR] = hex($7)
    older[NR] = newest[$4 + 0]; newest[$4 + 0] = NR; inode[NR] = $9; split("", sites)
    sub(/^[^]]*\]: [^ ]+ /, ""); path[NR] = $0
}
END {
    for (tid in first) printf "thread %s/%s %.6f %.6f %.9f\n", run, tid, first[tid], last[tid], period
    for (site in count) { split(site, part, "\t"); print "sample " run "/" part[1], count[site], part[2] }
    printf "busy %.6f\n", busy
}
