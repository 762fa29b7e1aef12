# shellcheck shell=bash
# The options that mean the same in every tool.
cat >l.csv <<'END'
function,level,coverage_pct,extra
f10,Single,9.5,paths=2
f9,Innermost,10,paths=12;note=a\;b
=cmd|x,Single,,
g <b>,Innermost,0.25,
END
names() { loopfilt --columns function "$@" l.csv | tail -n +2 | paste -sd ' '; }
prints 'f9' "names --where 'coverage_pct>9.5'"
prints 'f10 f9' "names --where 'coverage_pct >= 9,5'"
prints 'f9' "names --where coverage_pct=1e1"
prints "'=cmd|x" "names --where coverage_pct="
prints 'g <b>' "names --where level=innermost --where 'coverage_pct<1'"
prints 'f10 f9' "names --where 'function~^f[0-9]+\$'"
prints 'f9' "names --where 'paths>2'"
prints "f9 f10 g <b> '=cmd|x" 'names --sort -coverage_pct'
prints "g <b> f10 f9 '=cmd|x" 'names --sort coverage_pct'
prints 'f9 g <b>' 'names --sort level,function --top 2'
prints $'note,host\na;b,n1' 'loopfilt --where function=f9 --tag host=n1 --columns note,host l.csv'
fails 2 "--sort: there is no column 'cover'; the columns are source, run" 'loopfilt --sort cover l.csv'
fails 2 "--where: there is no column 'cover'" 'flopsum --where cover=1 l.csv'
fails 2 "--by: there is no column 'cover'" 'flopsum --by cover l.csv'
fails 2 'bad regular expression' "loopfilt --where 'function~(' l.csv"
fails 2 'write COLUMN, one of' 'loopfilt --where function l.csv'
fails 2 '--top needs a whole number' 'loopfilt --top many l.csv'
fails 2 "unknown or ambiguous option '--colour'" 'loopfilt --colour l.csv'
fails 2 '--format takes' 'loopfilt --format xlsx l.csv'

# Each format, and text that stays text in it.
two() { loopfilt --columns function,coverage_pct --where "function~[=<]" --format "$1" l.csv; }
prints $'{"function":"=cmd|x","coverage_pct":null}\n{"function":"g \\u003cb\\u003e","coverage_pct":0.25}' 'two jsonl'
prints $'| function | coverage_pct |\n|---|---:|\n| =cmd\\|x |  |\n| g &lt;b\\> | 0.25 |' 'two markdown'
shows '<tr><td>g &lt;b&gt;</td><td class="n">0.25</td></tr>' 'two html'
prints $'function  coverage_pct\n--------  ------------\n=cmd|x\ng <b>             0.25' 'two table'
same 'loopfilt l.csv' 'loopfilt l.csv | loopfilt'
holds "COLUMNS=60 loopfilt --format table <fixtures/maqao_amg_loops.txt | LC_ALL=C.UTF-8 wc -L | grep -x '5.\|60'"
shows 'module: exec' 'loopfilt --format table fixtures/maqao_amg_loops.txt'

for tool in loopfilt csvnorm flopsum svgtrace kbench; do
    shows 'Examples:' "$tool --help"
    shows "$tool (flopkit) " "$tool --version"
    fails 2 'cannot write: No space left' "$tool --help >/dev/full"
done

cp l.csv $'tab\tname'
prints $'counters\tcp2k\nother\tloops-summary' "loopfilt fixtures/maqao_amg_loops.txt | flopsum --format csv >sums.csv &&
    flopsum --kinds fixtures/cp2k/water_2023.out sums.csv | cut -f 1,2"
prints $'other\ttable\tsums.csv' 'svgtrace --kinds sums.csv'
fails 2 $'broken\t-\tabsent\nresults\t' 'csvnorm --kinds absent fixtures/hipblas_syr2.txt'
prints $'loops\ttab\\tname' "flopsum --detect $'tab\tname' \"\$ROOT/README.md\""
