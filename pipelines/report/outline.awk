# The report's outline, for page/html.awk: findings, the sections, and the list of inputs.
# Also writes a one-line count of the inputs into the file "tally".
BEGIN {
    LEADING = 3 # findings of a topic that show without a click
    MOST_FINDINGS = 200
    kind_count = split("loops results dbcsr events other unknown broken", kinds, " ")
    split("profile,benchmark log,CP2K log or counter table,trace,other table,unknown file,broken file",
          nouns, ",")
    split("profile,benchmark,DBCSR,trace,table,unknown,broken", labels, ",")
    compared["bad"] = "Regressions"
    compared["warn"] = "Slower than the baseline"
    compared["info"] = "Against the baseline"
    for (i = 1; i <= kind_count; i++)
        label_of[kinds[i]] = labels[i]
}

FILENAME == "shown" { shown[$1] }

FILENAME == "inputs" && $5 != "part" {
    inputs[++input_count] = $0
    count_of[$5]++
}

FILENAME == "all-errors" { add("bad Errors", $0, "", "") }

FILENAME == "sections/baseline.findings" {
    add($1 " " compared[$1], $4, $3, $2 == "-" ? "" : "#" $2)
}

FILENAME == "findings" {
    add($3, $7, $6, $5 in shown ? "#" $5 : "summaries/" $5 ".html")
    if (!($5 in headline))
        headline[$5] = $7
}

END {
    heading()
    findings()
    copy("sections/baseline.outline")
    for (i = 1; i <= kind_count; i++)
        copy("sections/" kinds[i] ".outline")
    inventory()
}

function add(topic, text, source, link) {
    if (!(topic in size))
        topics[++topic_count] = topic
    found[topic, ++size[topic]] = text OFS source OFS link
}

function heading(    i, title, tally, noun) {
    title = ENVIRON["TITLE"]
    gsub(/[\t\n]/, " ", title)
    print "title", title
    for (i = 1; i <= kind_count; i++) {
        if (count_of[kinds[i]]) {
            noun = nouns[i]
            if (count_of[kinds[i]] > 1)
                sub(/ or /, "s or ", noun)
            noun = counted(count_of[kinds[i]], noun)
            print "count", noun, (kinds[i] == "broken" ? "bad" : "")
            tally = tally (tally == "" ? "" : ", ") noun
        }
    }
    print (tally == "" ? "no files" : tally) >"tally"
}

function findings(    i, j, topic, space) {
    print "section", "findings", "Findings"
    if (!topic_count)
        print "text", (input_count > count_of["unknown"] ? "Nothing stands out." : \
                       "This folder holds no file that the tools know.")
    for (i = 1; i <= topic_count; i++) {
        topic = topics[i]
        space = index(topic, " ")
        print "topic", substr(topic, 1, space - 1), substr(topic, space + 1), size[topic]
        for (j = 1; j <= size[topic] && j <= MOST_FINDINGS; j++) {
            if (j == LEADING + 1)
                print "more", size[topic] - LEADING
            print "finding", found[topic, j]
        }
        if (size[topic] > MOST_FINDINGS)
            print "finding", "And " size[topic] - MOST_FINDINGS " more: see Inputs.", "", "#inputs"
        print "end-topic"
    }
}

function copy(file,    line) {
    while ((getline line <file) > 0)
        print line
    close(file)
}

function inventory(    i, k, order, cell) {
    print "section", "inputs", "Inputs"
    print "inputs"
    split("broken loops results dbcsr events other unknown", order, " ")
    for (k = 1; k <= kind_count; k++)
        for (i = 1; count_of[order[k]] && i <= input_count; i++)
            if (index(inputs[i], FS order[k] FS) && split(inputs[i], cell, FS) && cell[5] == order[k])
                input_row(cell)
    print "end-inputs"
}

function input_row(cell,    id, note) {
    id = cell[1]
    note = cell[8] == "error" || !(id in headline) ? cell[9] : headline[id]
    if (cell[5] == "unknown")
        note = starts(cell[2], "0:") ? "Empty." : "No tool knows this format."
    print "input", cell[4], label_of[cell[5]], (cell[6] == "-" ? "" : cell[6]),
          (note == "-" ? "" : note), (cell[8] == "error" ? "bad" : ""),
          (cell[7] ~ /s/ ? "summaries/" id ".html" : ""), (cell[7] ~ /c/ ? "charts/" id ".svg" : ""),
          (cell[7] ~ /t/ ? "tables/" id ".csv" : "")
}
