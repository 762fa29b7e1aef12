# Renders an outline as one self-contained page. An outline has one part on each line:
#
#   title TEXT                        count TEXT TONE           section ID TEXT
#   topic TONE TEXT COUNT             finding TEXT SOURCE LINK  more COUNT       end-topic
#   open ID TEXT NOTE open|closed     close                     text TEXT        links LINK TEXT
#   include STEM (see fragment)       chart FILE LINK           verbatim FILE
#   inputs                            input PATH KIND FORMAT NOTE TONE LINK...   end-inputs
#
# All text is escaped here. What `include` and `chart` name was escaped by the tools.
BEGIN { CHART_BUDGET = 12000000 } # bytes on one page; later charts are only linked

{ parts[NR] = $0 }
$1 == "title" { title = $2 }
$1 == "count" { counts = counts "<li class=\"" $3 "\">" escaped($2) "</li>" }
$1 == "section" { contents = contents link("#" $2, $3) }

END {
    folder = ENVIRON["PIPELINES"] "/page/"
    while ((getline line <(folder "template.html")) > 0)
        fill(line)
}

function fill(line,    i) {
    if (line == "@TITLE@") {
        print escaped(title)
    } else if (line == "@STYLE@") {
        if (!paste(folder "base.css"))
            paste(folder "../../lib/cli/page.css")
        paste(folder "page.css")
    } else if (line == "@COUNTS@") {
        print counts
    } else if (line == "@CONTENTS@") {
        print contents
    } else if (line == "@BODY@") {
        for (i = 1; i <= NR; i++) {
            $0 = parts[i]
            part()
        }
    } else {
        print line
    }
}

function part() {
    if ($1 == "section")
        print (sections++ ? "</section>\n" : "") "<section id=\"" $2 "\">\n<h2>" escaped($3) "</h2>"
    else if ($1 == "topic")
        print "<div class=\"topic " $2 "\"><h3>" escaped($3) " <span>" $4 "</span></h3>"
    else if ($1 == "finding")
        print "<p>" escaped($2) ($3 == "" ? "" : " <cite>" link($4, $3) "</cite>") "</p>"
    else if ($1 == "more")
        print (folded = "<details>") "<summary>" $2 " more</summary>"
    else if ($1 == "end-topic")
        end_topic()
    else if ($1 == "open")
        print "<details class=\"input\" id=\"" $2 "\"" ($5 == "open" ? " open" : "") "><summary>" \
            escaped($3) " <span>" escaped($4) "</span></summary>"
    else if ($1 == "close")
        print "</details>"
    else if ($1 == "text")
        print "<p>" escaped($2) "</p>"
    else if ($1 == "links")
        print "<p class=\"links\">" link($2, $3) "</p>"
    else if ($1 == "include")
        include($2 ".html")
    else if ($1 == "chart")
        chart($2, $3)
    else if ($1 == "verbatim")
        verbatim($2)
    else if ($1 ~ /input/)
        inventory()
}

function escaped(text) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    gsub(/>/, "\\&gt;", text)
    gsub(/"/, "\\&quot;", text)
    gsub(/[\001-\037\177]/, "?", text)
    return text
}

function link(target, text) {
    return target == "" ? escaped(text) : "<a href=\"" target "\">" escaped(text) "</a>"
}

# Returns how many bytes it copied.
function paste(file,    line, size) {
    while ((getline line <file) > 0) {
        print line
        size += length(line) + 1
    }
    close(file)
    return size
}

function end_topic() {
    print (folded ? "</details>" : "") "</div>"
    folded = ""
}

function include(file,    line, inside) {
    while ((getline line <file) > 0 && line != "</main>") {
        if (line ~ /^<h2>/)
            line = "<h4>" substr(line, 5, length(line) - 9) "</h4>"
        if (inside)
            print line
        if (line == "<main>")
            inside = 1
    }
    close(file)
}

function chart(file, target) {
    print "<figure>"
    if (chart_bytes < CHART_BUDGET)
        chart_bytes += paste(file)
    print (target == "" ? "" : "<figcaption>" link(target, "chart (SVG)") "</figcaption>") "</figure>"
}

function verbatim(file,    line) {
    print "<pre>"
    while ((getline line <file) > 0)
        print escaped(line)
    print "</pre>"
    close(file)
}

function inventory() {
    if ($1 == "inputs")
        print "<input id=\"filter\" type=\"search\" aria-label=\"Filter the inputs\" " \
            "placeholder=\"Filter by name, kind or finding\"> <output id=\"matches\"></output>\n" \
            "<div class=\"table\"><table><thead><tr><th>input</th><th>kind</th><th>format</th>" \
            "<th>first finding</th><th>files</th></tr></thead><tbody>"
    else if ($1 == "end-inputs")
        print "</tbody></table></div>"
    else
        print "<tr" ($6 == "" ? "" : " class=\"bad\"") "><td>" escaped($2) "</td> <td>" $3 "</td> <td>" \
            escaped($4) "</td> <td>" escaped($5) "</td> <td>" ($7 == "" ? "" : link($7, "summary")) \
            ($8 == "" ? "" : link($8, "chart")) ($9 == "" ? "" : link($9, "table")) "</td></tr>"
}
