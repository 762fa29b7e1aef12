# Turns a listing into "id, stat, role, path". The id names an input's files in OUT, and follows from
# its path alone. The role is "file", "experiment" for a MAQAO folder, or "member" for a file in one.
function below(path, folders,    at, step) { # the outermost of those folders above it, or "-"
    for (at = 0; !(substr(path, 1, at) in folders); at += step)
        if (!(step = index(substr(path, at + 1), "/")))
            return "-"
    return substr(path, 1, at)
}
function hash(text,    i, sum) {
    for (i = length(text); i; i--)
        sum = (sum * 4099 + byte[substr(text, i, 1)]) % 999999999989
    return sprintf("%06x%05x", int(sum / 1048576), sum % 1048576)
}
function item(path, stat, role,    id) {
    id = substr(path, length(path) > 80 ? length(path) - 79 : 1)
    gsub(/[^A-Za-z0-9_.]+/, "-", id)
    sub(/^[-.]+/, "", id)
    print ENVIRON["SIDE"] (id == "" ? "input" : id) "-" hash(path), stat, role, path
}
BEGIN { for (i = 1; i < 256; i++) byte[sprintf("%c", i)] = i }
NF { stats[++count] = $1; paths[count] = $3 }
match(path = "/" $3, /\/(loops_index\.html|expert_summary\.html|(expert|lprof)_loops\.csv)(\.gz)?$/) {
    is_table[count] = folder = substr(path, 1, RSTART)
    # MAQAO's own folders hold nothing else of interest; a user's folder of copied tables may.
    if (sub(/\/(RESULTS\/[^\/]*|shared\/(run_[0-9]+|lprof[^\/]*))\/$/, "/", folder) || folder ~ /_html\/$/)
        experiments[substr(folder, 2)] = maqao_folders[substr(folder, 2)]
    else if (++tables_in[folder] > 1)
        experiments[substr(folder, 2)]
}
END {
    for (i = 1; i <= count; i++) {
        folder = i in is_table ? below(paths[i], experiments) : below(paths[i], maqao_folders)
        if (folder != "-" && i in is_table) # an experiment changes when any of its tables does
            stat[folder] = stats[i] ":" hash(stat[folder] paths[i])
        item(paths[i], stats[i], folder == "-" ? "file" : "member")
    }
    for (folder in stat)
        item(folder == "" ? "." : substr(folder, 1, length(folder) - 1), stat[folder], "experiment")
}
