# Turns a listing into "batch, id, stat, role, path". The id names an input's files in OUT. It and
# the batch follow from the path alone, so that one changed file disturbs no other.
# The role is "file", "experiment" for a MAQAO folder, or "member" for a file inside one.
{
    stats[NR] = $1
    paths[NR] = $3
    path = "/" $3
    if (!match(path, /\/(loops_index\.html|expert_summary\.html|(expert|lprof)_loops\.csv)(\.gz)?$/))
        next
    is_table[NR]
    folder = substr(path, 1, RSTART)
    # MAQAO's own folders hold nothing else of interest; a user's folder of copied tables may.
    if (sub(/\/(RESULTS\/[^\/]*|shared\/(run_[0-9]+|lprof[^\/]*))\/$/, "/", folder) || folder ~ /_html\/$/)
        maqao_folders[substr(folder, 2)]
    else if (++tables_in[folder] < 2)
        next
    experiments[substr(folder, 2)]
}

END {
    for (i = 1; i <= NR; i++) {
        member = i in is_table ? below(paths[i], experiments) : below(paths[i], maqao_folders)
        if (member && i in is_table)
            add_table(paths[i], stats[i])
        item(paths[i], stats[i], member ? "member" : "file")
    }
    for (i = 1; i <= folder_count; i++) {
        folder = folders[i]
        item(folder == "" ? "." : substr(folder, 1, length(folder) - 1),
             "0:" newest[folder] ":" digest[folder], "experiment")
    }
}

# loopfilt reads all that lies below a folder, so a table belongs to the outermost experiment.
function add_table(path, stat,    folder, field) {
    for (folder = ""; !(folder in experiments); )
        folder = substr(path, 1, length(folder) + index(substr(path, length(folder) + 1), "/"))
    if (!(folder in digest))
        folders[++folder_count] = folder
    digest[folder] = hash(digest[folder] stat path)
    split(stat, field, ":")
    if (int(field[2]) > newest[folder] + 0)
        newest[folder] = int(field[2])
}

function item(path, stat, role,    id, sum) {
    id = path
    sum = hash(path)
    if (ENVIRON["SIDE"] && ENVIRON["OLD_IS_REPORT"]) {
        sub(/\.csv$/, "", id)
    } else {
        id = length(id) > 80 ? substr(id, length(id) - 79) : id
        gsub(/[^A-Za-z0-9_.]+/, "-", id)
        sub(/^[-.]+/, "", id)
        id = (id == "" ? "input" : id) "-" sprintf("%06x%05x", int(sum / 1048576), sum % 1048576)
    }
    print (ENVIRON["SIDE"] ? "old" : "new") sum % ENVIRON["BATCHES"], id, stat, role, path
}
