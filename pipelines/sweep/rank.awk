# Reads the names of the nodes' kbench tables. Holds each node's rate in each case against the
# median node's, and prints "order, row of nodes.csv, fault".
BEGIN { key_count = split("function type impl level m n k batch uplo trans_a trans_b", keys, " ") }

{
    nodes[NR] = substr($0, length("nodes/") + 1, length($0) - length("nodes/.csv"))
    failed[NR] = (getline line <("nodes/" nodes[NR] ".failed")) >= 0
    close("nodes/" nodes[NR] ".failed")
    read_node(NR, $0)
}

END {
    for (c = 1; c <= case_count; c++)
        medians[c] = median(c)
    for (n = 1; n <= NR; n++)
        rank(n)
}

function read_node(n, file,    cell, at, count, i, name, rate, repeats) {
    count = read_csv(file, cell)
    for (i = 1; i <= count; i++)
        at[cell[i]] = i
    while (read_csv(file, cell)) {
        name = ""
        for (i = 1; i <= key_count; i++)
            if (keys[i] in at && cell[at[keys[i]]] != "")
                name = name (i > 4 ? " " keys[i] "=" : name == "" ? "" : " ") cell[at[keys[i]]]
        rate = cell[at["gflops"]] + 0 > 0 ? cell[at["gflops"]] : cell[at["gbps"]]
        if (cell[at["status"]] == "failed")
            failed[n] = 1
        else if (rate + 0 > 0)
            rates[n, case_number(name, ++repeats[name], cell[at["threads"]])] = rate + 0
    }
    close(file)
}

# A case that is run at several thread counts is told apart by its turn, so that a node that has
# lost cores is still compared.
function case_number(name, turn, threads) {
    if (!((name, turn) in numbers)) {
        numbers[name, turn] = ++case_count
        names[case_count] = name (threads == "" ? "" : " threads=" threads)
    }
    return numbers[name, turn]
}

# Of two middle rates it is the higher, so that the slower of two nodes shows in full.
function median(c,    sorted, count, n, i) {
    for (n = 1; n <= NR; n++) {
        if (!((n, c) in rates))
            continue
        for (i = ++count; i > 1 && sorted[i - 1] > rates[n, c]; i--)
            sorted[i] = sorted[i - 1]
        sorted[i] = rates[n, c]
    }
    return sorted[int(count / 2) + 1]
}

function rank(n,    c, share, count, logs, worst, worst_case, slow) {
    for (c = 1; c <= case_count; c++) {
        if (!((n, c) in rates))
            continue
        share = 100 * rates[n, c] / medians[c]
        logs += log(share)
        if (!count++ || share < worst) {
            worst = share
            worst_case = names[c]
        }
    }
    if (failed[n] || !count) {
        print -1, csv_cell(nodes[n]) ",failed,,,", nodes[n] " failed: kbench gave a wrong result or none."
        return
    }
    slow = worst < 100 - ENVIRON["THRESHOLD"]
    print exp(logs / count) + (slow ? 0 : 1000),
          sprintf("%s,%s,%.1f,%.1f,%s", csv_cell(nodes[n]), slow ? "slower" : "same",
                  exp(logs / count), worst, csv_cell(worst_case)),
          (slow ? sprintf("%s is slow: %.0f%% of the median node in %s.", nodes[n], worst, worst_case) : "")
}

# Reads one record of our own CSV from `file` into cell[1..], and returns how many cells it has.
function read_csv(file, cell,    line, more, count) {
    if ((getline line <file) <= 0)
        return 0
    while (gsub(/"/, "\"", line) % 2 && (getline more <file) > 0)
        line = line " " more
    for (line = line ","; line != ""; line = substr(line, RLENGTH + 1)) {
        match(line, /^(("[^"]*")+|[^,]*),/)
        more = substr(line, 1, RLENGTH - 1)
        if (sub(/^"/, "", more) && sub(/"$/, "", more))
            gsub(/""/, "\"", more)
        sub(/^'/, "", more)
        cell[++count] = more
    }
    return count
}
