# Reads topics.tsv and the inputs, and takes the findings out of each input's summary.
# Prints "topic's number, weight, tone and topic, kind, id, path, text".
FILENAME == ARGV[1] {
    if (!/^#/) {
        kinds[++topic_count] = $1
        topics[topic_count] = $2 " " $3
        patterns[topic_count] = $4
        signs[topic_count] = sub(/^-/, "", $5) ? -1 : 1
        weights[topic_count] = $5
    }
    next
}

$7 ~ /s/ {
    file = "../../summaries/" $1 ".html"
    while ((getline line <file) > 0)
        if ((text = finding_in(line)) != "")
            classify(without_name(text))
    close(file)
}

# The page names the input beside each finding, so "In NAME (run 2), the" becomes "In run 2, the".
function without_name(text,    rest) {
    if (!starts(text, "In " $4))
        return text
    rest = substr(text, length("In " $4) + 1)
    if (starts(rest, ", "))
        return toupper(substr(rest, 3, 1)) substr(rest, 4)
    return sub(/^ \(/, "In ", rest) && sub(/\), /, ", ", rest) ? rest : text
}

function classify(text,    i) {
    for (i = 1; i <= topic_count; i++) {
        if ($5 ~ kinds[i] && text ~ patterns[i]) {
            print i, signs[i] * weight(text, weights[i]), topics[i], $5, $1, $4, text
            return
        }
    }
}

function weight(text, pattern) {
    gsub(/,/, "", text)
    if (!match(text, pattern))
        return 0
    text = substr(text, RSTART, RLENGTH)
    return match(text, /[0-9][0-9.]*[^0-9]*$/) ? substr(text, RSTART) + 0 : 0
}
