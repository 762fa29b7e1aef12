# Renders an outline (see html.awk) as text, or as Markdown if STYLE says so.
BEGIN {
    markdown = ENVIRON["STYLE"] == "markdown"
    WIDTH = 100
}

$1 == "title" { heading(1, $2) }
$1 == "count" { item($2) }
$1 == "section" { heading(2, $3) }
$1 == "topic" { heading(3, $3) }
$1 == "finding" && !folded { item($2 ($3 == "" ? "" : " (" $3 ")")) }
$1 == "more" { folded = 1; item("And " $2 " more, in index.html.") }
$1 == "end-topic" { folded = 0 }
$1 == "open" { heading(3, $3) }
$1 == "text" { gap(); print escaped($2) }
$1 == "links" { gap(); print (markdown ? "[" $3 "](" $2 ")" : $3 ": " $2) }
$1 == "chart" && $3 != "" { gap(); print (markdown ? "![chart](" $3 ")" : "chart: " $3) }
$1 == "include" { gap(); include($2 "." ENVIRON["STYLE"]) }
$1 == "verbatim" { gap(); verbatim($2) }
$1 == "input" { item($2 ": " $3 ($4 == "" ? "" : ", " $4) ($6 == "" ? "" : ". " $5)) }

function escaped(text) {
    gsub(/[\001-\037\177]/, "?", text)
    gsub(/\302[\200-\237]/, "?", text)
    if (markdown)
        gsub(/[][\\`*_<>|&#~$]/, "\\\\&", text)
    return text
}

function gap() {
    if (NR > 1)
        print ""
    in_list = 0
}

function repeated(text, count,    all) {
    while (count-- > 0)
        all = all text
    return all
}

function heading(level, text) {
    gap()
    text = escaped(text)
    if (markdown)
        print repeated("#", level) " " text
    else
        print text "\n" repeated(level < 3 ? "#" : "-", length(text) < WIDTH ? length(text) : WIDTH)
}

function item(text,    lead) {
    if (!in_list)
        gap()
    in_list = 1
    text = escaped(text)
    for (lead = markdown ? "- " : "* "; !markdown && length(text) > WIDTH - 2; lead = "  ") {
        if (!match(substr(text, 1, WIDTH - 1), /. [^ ]*$/))
            break
        print lead substr(text, 1, RSTART)
        text = substr(text, RSTART + 2)
    }
    print lead text
}

function include(file,    line) {
    while ((getline line <file) > 0)
        print (markdown && line ~ /^## / ? "##" : "") line
    close(file)
}

function verbatim(file,    line) {
    while ((getline line <file) > 0)
        print (markdown ? "    " : "") line
    close(file)
}
