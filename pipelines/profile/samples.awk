# Counts `perf script`'s samples by thread and by offset in a module, and adds each new module to
# the file $modules. A process's mappings are a list, newest first, which its forks share.
#
#   7/9 12.5: PERF_RECORD_MMAP2 7/9: [0x5000(0x1000) @ 0x1000 fe:00 INODE 0]: r-xp /home/me/app
#   7/9 12.6: cpu-clock:u: 5020 main
function hex(text,    i, n) {
    while (++i <= length(text)) n = 16 * n + index("123456789abcdef", substr(text, i, 1))
    return n
}

# "PID/TID MODULE OFFSET\tSYMBOL" for the sample in hand.
function locate(    ip, m, file) {
    ip = hex($4)
    for (m = newest[$1 + 0]; m && (ip < low[m] || ip >= low[m] + size[m]);) m = older[m]
    file = m ? path[m] : ip > 2 ^ 63 ? "[kernel.kallsyms]" : "[unknown]"
    if (!(file in id)) print (id[file] = ++known) " " (m ? inode[m] : 0) "\t" file >>ENVIRON["modules"]
    if (!($1 in first)) first[$1] = $2 + 0
    ip = file ~ /^\/[^\/]/ ? ip - low[m] + offset[m] : 0
    return sprintf("%s %d %x\t", $1, id[file], ip) substr($0, index($0, " " $4 " ") + length($4) + 2)
}

BEGIN { while ((getline < ENVIRON["modules"]) > 0) id[substr($0, index($0, "\t") + 1)] = ++known }

# Thread 0 is the kernel's idle loop. `busy` is the time in which any thread was at work.
$3 ~ event && $1 != "0/0" {
    if (!(site = sites[$1 $4])) site = sites[$1 $4] = locate()
    count[site]++
    gap = $2 - now
    last[$1] = now += gap
    busy += gap >= 0 && gap < 2 * period ? gap : period
    next
}

$3 == "PERF_RECORD_LOST" { print "lost", $5 }

$3 ~ /^PERF_RECORD_FORK/ {
    split($3, pids, /[(:]+/)
    newest[pids[2]] = newest[pids[4]]
}

$3 ~ /^PERF_RECORD_MMAP/ {
    split($5, span, /[()]/)
    low[NR] = hex(span[1])
    size[NR] = hex(span[2])
    offset[NR] = hex($7)
    inode[NR] = $9
    older[NR] = newest[$4 + 0]
    newest[$4 + 0] = NR
    sub(/^[^]]*\]: [^ ]+ /, "")
    path[NR] = $0
    split("", sites)
}

END {
    for (tid in first) printf "thread %s/%s %.6f %.6f %.9f\n", run, tid, first[tid], last[tid], period
    for (site in count) {
        split(site, part, "\t")
        print "sample " run "/" part[1], count[site], part[2]
    }
    printf "busy %.6f\n", busy
}
