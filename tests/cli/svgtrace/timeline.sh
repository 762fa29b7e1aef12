# shellcheck shell=bash disable=SC2016
# What the timeline says. tests/browser checks how it is laid out.

ln -s "$ROOT/tests/cli/svgtrace/tables" tables
# A picture's text, in drawing order, with | between the pieces.
words() { svgtrace "$@" | sed -n 's/.*<text[^>]*>\(.*\)<\/text>.*/\1/p' | tr '\n' '|'; }
table() { printf 'lane,name,start_ns,end_ns\n'; printf '%s\n' "$@"; }

table 'gpu 10,dgemm,0,4000' 'gpu 2,dtrsm,1000,3000' 'gpu 2,dgemm,2000,6000' 'gpu 2,dgemm,2500,3500' 'cpu,wait,7000,8000' >run.csv
shows 'run.csv|5 events on 3 lanes over 8 µs|busy|cpu|12.5%|gpu 2|62.5%|gpu 10|50.0%|0|1|' 'words run.csv'
shows '|Time (µs)|' 'words run.csv'
shows '|gemm|8 µs|trsm|2 µs|wait|1 µs|' 'words run.csv'
shows 'Mine|3 events on 2 lanes over 2 µs|busy|gpu 2|100%|gpu 10|50.0%|3.0|' \
    'words --title Mine --lanes gpu --from 3000ns --to 0.005ms run.csv'
shows '1 event on 1 lane' 'words --where class=trsm run.csv'
shows '2 events on 1 lane' 'words --where cat=kernel fixtures/traces/chrome.json'
shows '|blas|' 'words --class "gemm|trsm=blas" run.csv'
shows 'width="640"' 'svgtrace --width 640 run.csv'
prints $'gpu 2,3000,5000\ngpu 2,3000,3500' \
    'svgtrace --format csv --lanes " 2" --from 3us --to 5us --columns lane,start_ns,end_ns run.csv | tail -n +2'
shows 'spans deeper than 128 share' 'seq 200 | sed "s/.*/a,f,&,1000/; 1i lane,name,start_ns,end_ns" | words'
shows '1 event on 1 lane' 'table a,instant,5,5 | words'
shows '2 events on 1 lane' 'table a,x,-9223372036854775808,-5 a,y,9223372036854775807,9223372036854775807 | words'
same 'svgtrace --title T <run.csv' '{ head -1 run.csv; tail -n +2 run.csv | tac; } | svgtrace --title T'

# Colours.
colour() { table "a,$1,0,10" | svgtrace "${@:2}" | sed -n 's/.*data-class="0" fill="#\([0-9a-f]*\)".*/\1/p'; }
prints '1f6600 8b0000 333333 66d9ff 007399 cccccc' 'for c in gemm geqrf formT set setsync permute; do colour $c; done | xargs'
prints 'ab12cd ab12cd ff6347 0102ff 00ff88 7f7f00' \
    'for c in gemm formT potrf syrk task::panel trsm; do colour $c --css tables/theme.css; done | xargs'
shows 'stroke="#666666" stroke-width="0.50"' 'svgtrace --css tables/theme.css run.csv'
printf '</style><script>alert(1)</script> .gemm { fill: "/><script>alert(2) } .trsm { fill: red }' >bad.css
printf '.gemm { fill: url(<x>) } </style><script>alert(1)</script> .trsm { fill: red }' >markup.css
fails 2 'bad.css:1: a { is never closed' 'svgtrace --css bad.css run.csv'
holds 'svgtrace --css markup.css run.csv >out.svg && grep -q "#ff0000" out.svg && ! grep -q alert out.svg'
fails 2 'colours no class' 'svgtrace --css run.csv run.csv'

fails 2 'nothing to draw' 'head -n 1 run.csv | svgtrace'
fails 2 'nothing to draw: --lanes matches none of gpu 10, gpu 2, cpu' 'svgtrace --lanes tpu run.csv'
fails 2 'nothing to draw' 'svgtrace --from 1s run.csv'
fails 2 '--from takes a time' 'svgtrace --from soon run.csv'
fails 2 '--to must be later' 'svgtrace --from 2ms --to 1ms run.csv'
fails 2 'do not go into one picture' 'svgtrace tables/loops.csv run.csv'
