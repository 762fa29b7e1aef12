# Sets a profile's loops against the program's timers and the compiler's remarks: see timers.sh.
FILENAME == "remarks" && /loop vectorized|vectorized loop/ { split($1, at, ":"); remarked[at[2]] }
FILENAME == "timers" && $4 == "all" { all += $3 }
FILENAME == "timers" && $4 != "all" { first[$4] = $1; last[$4] = $2; timer[$4] += $3 }
FILENAME == "loops" && FNR > 1 {
    for (name in timer) {
        if ($1 < first[name] || $2 > last[name]) continue
        share[name] += $3
        if ($4 == "remainder" || $6 ~ /Innermost|Single/ && $5 > 0) found[name] = 1
    }
}
END {
    for (name in timer) {
        off = share[name] - 100 * timer[name] / all
        worst = off ^ 2 > worst ^ 2 ? off : worst
        said = 0
        for (line in remarked) said = said || line + 0 >= first[name] && line + 0 <= last[name]
        vectorised += said
        if (off ^ 2 > 4) failed = failed sprintf("; %s has %.1f%%, its timer %.1f%%", name, share[name], share[name] - off)
        if (said != found[name] + 0) failed = failed "; " name (said ? " was" : " was not") " vectorised, says the compiler"
    }
    if (!all) failed = "; no timers"
    printf "%s %s: at most %.2f points off, %d vectorised%s\n", failed ? "FAIL" : "ok", build, sqrt(worst ^ 2), vectorised, failed
    exit failed != ""
}
