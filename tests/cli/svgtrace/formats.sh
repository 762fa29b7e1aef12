# shellcheck shell=bash disable=SC2016
# Each trace format gives the right events, and bad input gives the right message.
t=fixtures/traces
events() { svgtrace --format csv --columns lane,name,class,start_ns,end_ns "$@" | tail -n +2; }
times() { svgtrace --format csv --columns lane,class,start_ns,end_ns "$@" | tail -n +2; }
json() { printf '%s' "$1" | events "${@:2}"; }

prints 'chrome events magma nsys nvprof pj_dump rocprof rocprofv3 slate starvz' \
    'svgtrace --detect $t/* | cut -f1 | LC_ALL=C sort | xargs'

prints 'CPU thread 41,aten::linear,1700000000001000250,1700000000001120750
CPU thread 41,cudaLaunchKernel,1700000000001060000,1700000000001100000
GPU 0 stream 7,set,1700000000001020000,1700000000001075000
GPU 0 stream 7,gemm,1700000000001110000,1700000000001320125
GPU 0 stream 7,softmax_rows,1700000000001318000,1700000000001388000
CPU thread 41,sync,1700000000001140000,1700000000001400000
CPU thread 41 async,load batch,1700000000001125000,1700000000001300000' 'times $t/chrome.json'
shows 'Spans PyTorch Profiler,' 'times --all $t/chrome.json'
prints 'GPU 2 queue 0,init,12000000000110001,12000000000131003
GPU 2 queue 0,gemm,12000000000150001,12000000000390002
GPU 2 queue 1,stencil,12000000000260000,12000000000420007' 'times $t/rocprof.csv'
prints 'Agent 2 queue 1,axpy,5000010000,5000042000
Agent 2 queue 1,gemv,5000050000,5000171500
Agent 2 queue 2,pack_halo,5000090000,5000130250' 'times $t/rocprofv3.csv'
prints 'Example GPU (0) stream 7,set,400100000,400181000
Example GPU (0) stream 7,trsm,400190000,400495500
Example GPU (0) stream 13,gemm,400250000,400400000
Example GPU (0) stream 7,get,400500000,400579000' 'times $t/nsys.csv'
prints 'Example GPU (0) stream 7,set,310100000,310112500
Example GPU (0) stream 7,axpy,310120500,310150750
Example GPU (0) stream 7,get,310155000,310166000' 'times $t/nvprof.csv'
prints 'CPU0 Worker,potrf,1000000,6500000
CPU0 Worker,syrk,12000000,20500000
CPU1 Worker,trsm,6750000,11875001' 'times $t/pj_dump.csv'
shows 'CPU0 Worker,idle,6500000000,12000000000' 'times --all --time-unit s $t/pj_dump.csv'
prints '0_CPU0 Worker,getrf,2000000,2000000
0_CPU0 Worker,getrf,2000000,9250000
1_CPU0 Worker,gemm,9500000,21000000' 'times $t/starvz.csv'
prints 'CPU 0,panel,geqrf,80000000,282500000
GPU 0 queue 0,get A,comm,0,75000000
GPU 0 queue 0,C = C - V*W,gemm,290000000,640005000' 'events $t/magma.svg'
prints 'Rank 0 thread 0,MPI_Barrier,sync,-2000000,0
Rank 0 thread 0,task::panel,task::panel,1000000,41000000
Rank 0 thread 0,lapack::potrf,potrf,3000000,38500000
Rank 0 thread 1,blas::trsm,trsm,42000000,102000000
Rank 1 thread 0,blas::gemm,gemm,104000000,194250000' 'events $t/slate.svg'

# Variants of the formats.
shows 'CPU 0,geqrf,8000000,28250000' 'sed "s/> 0.5</> 0.05</" $t/magma.svg | times'
shows 'CPU 0,"a<b ""c"" > d",geqrf' 'sed "s/\"panel\"/\"a<b \"c\" > d\"/" $t/magma.svg | events'
shows 'stream 7,set,400100000000,400181000000' 'sed "s/(ns)/(μs)/g" $t/nsys.csv | times'
prints 'Copy from agent 0 to agent 1,set,5,9' \
    'printf "Direction,Source_Agent_Id,Destination_Agent_Id,Start_Timestamp,End_Timestamp\nMEMORY_COPY_HOST_TO_DEVICE,Agent 0,Agent 1,5,9\n" | times'
prints 'Process 3 thread 4,hipInit,5,9' \
    'printf "Function,Process_Id,Thread_Id,Start_Timestamp,End_Timestamp\nhipInit,3,4,5,9\n" | times'
prints 'a,dgemm,gemm,1500000,1502000' 'printf "Lane;Name;Start (ms);dur_us\r\na;dgemm;1,5;2\r\n" | events'
prints $'a,x,one,1,2\na,x,two,3,4' 'printf "lane,name,class,start_ns,end_ns\na,x,one,1,2\na,x,two,3,4\n" | events'
prints 'Process 1 thread 2,a,a,1000,3000' 'json "[{},{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":2,\"ts\":\"1\",\"dur\":\"2\"},"'
prints 'Main,a,a,1234,3456' \
    'json "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":\"1\",\"dur\":\"2\",\"args\":{\"BeginNs\":\"1234\",\"EndNs\":\"3456\"}}]"'
total='[{"ph":"X","name":"Total Source","ts":0,"dur":5,"args":{"count":1,"avg ms":0}},{"ph":"X","name":"Total cost","ts":0,"dur":1}]'
prints 'Main,Total cost,Total cost,0,1000' "json '$total'"
crossed='[{"ph":"b","id":1,"name":"a","ts":1},{"ph":"b","id":1,"name":"b","ts":2},{"ph":"e","id":1,"name":"a","ts":3},{"ph":"e","id":1,"ts":4}]'
prints $'Main async,a,a,1000,3000\nMain async,b,b,2000,4000' "json '$crossed'"
unended='[{"ph":"B","name":"a","ts":1},{"ph":"X","name":"b","ts":2},{"ph":"E","tid":5,"ts":3}]'
fails 2 'stdin:1: there is no whole event, but 2 spans with no end or no duration' "json '$unended'"
prints 'svgtrace: stdin:1: left out 2 spans with no end or no duration
svgtrace: stdin: left out 1 end with no beginning' "json '${unended%]},{\"ph\":\"X\",\"ts\":1,\"dur\":1}]' 2>&1 >/dev/null"

# Begins and ends pair by time, in whatever order the file has them.
edges=('"ph":"B","name":"run","ts":1' '"ph":"B","name":"step","ts":2' '"ph":"E","ts":3' '"ph":"B","name":"io","ts":4'
    '"ph":"E","ts":6' '"ph":"E","ts":9' '"ph":"b","id":7,"name":"a","ts":1' '"ph":"e","id":7,"name":"a","ts":2'
    '"ph":"b","id":7,"name":"a","ts":5' '"ph":"e","id":7,"tid":4,"name":"a","ts":8')
shuffled() { printf '{%s},\n' "${edges[@]}" | awk -v seed="$1" 'BEGIN { srand(seed) } { print rand(), $0 }' | sort | cut -d' ' -f2- | sed '1s/^/[/'; }
for seed in 1 2 3 4; do
    prints 'Main async,a,1000,2000 Main async,a,5000,8000 Main,io,4000,6000 Main,run,1000,9000 Main,step,2000,3000' \
        "shuffled $seed | times | LC_ALL=C sort | xargs"
done
includes='[{"ph":"b","name":"S","id":0,"ts":1,"args":{"detail":"in.h"}},{"ph":"e","name":"S","id":0,"ts":2},
{"ph":"b","name":"S","id":0,"ts":1,"args":{"detail":"out.h"}},{"ph":"e","name":"S","id":0,"ts":5}]'
prints 'detail,end_ns in.h,2000 out.h,5000' "echo '$includes' | svgtrace --format csv --columns detail,end_ns | xargs"

# A name may hold commas, and the tracer's own fields may follow it.
paje() { echo "State, w0, Worker State, 1.0, 2.0, 1.0, 0.0, $1" | svgtrace --format csv --columns name | tail -n 1; }
prints '"axpy<float, 4>(int, float*)"' 'paje "axpy<float, 4>(int, float*), 4096, x"'
prints '"pack, send"' 'paje "pack, send"'
prints 'dgemm' 'paje "\" dgemm\",\" 4096\",\" M8x8\""'
prints 'dgemm' "paje $'\xc2\xa0'dgemm"
prints 'dgemm' 'paje "dgemm, 4096, M8x8"'
shows '"lu<2, 3>",' 'sed "s/dgemm/lu<2, 3>/; s/>, .*/>/" $t/starvz.csv | events'

# A time stamp of 0, far from the rest, was lost. A long first phase was not.
lost='{"baseTimeNanoseconds":7,"traceEvents":[{"ph":"X","name":"a","ts":9e11,"dur":5},{"ph":"X","name":"b","tid":2,"ts":0,"dur":0}]}'
prints 'Main,a,900000000000007,900000000005007' "echo '$lost' | times"
shows 'left out 1 span with a lost time stamp' "echo '$lost' | times 2>&1"
shows '1 event on 1 lane over 5 µs' "echo '$lost' | svgtrace"
shows '3 events on 2 lanes over 310 µs' '{ cat $t/rocprof.csv; sed -n "2s/12000000000[0-9]*/0/gp" $t/rocprof.csv; } | svgtrace'
shows '2 events on 1 lane' 'printf "lane,name,start_s,end_s\na,setup,0,7200\na,exit,7200,7201\n" | svgtrace'

prints 'Main async,s,s,1000,4000' \
    'json "[{\"ph\":\"S\",\"name\":\"s\",\"id\":1,\"ts\":1},{\"ph\":\"F\",\"name\":\"s\",\"id\":1,\"ts\":4}]"'
spaced='[{"ph": "X", "name": "Source", "ts": 0, "dur": 5, "args": { "detail": "a.h" }}]'
prints $'detail\na.h' "echo '$spaced' | svgtrace --format csv --columns detail"
stray='[{"ph":"M","name":"process_labels","pid":0,"args":{"labels":"GPU 0"}},
{"ph":"M","name":"thread_name","pid":0,"tid":0,"args":{"name":"thread 0 (python3)"}},
{"ph":"X","cat":"python_function","name":"wait","pid":0,"tid":0,"ts":1,"dur":1},
{"ph":"X","cat":"kernel","name":"k","pid":0,"tid":7,"ts":1,"dur":1}]'
prints $'CPU thread 0 (python3)\nGPU 0 stream 7' "json '$stray' | cut -d, -f1"
same 'events $t/nvprof.csv' '{ cat $t/nvprof.csv; echo "Done: 1,000,000 cells, no errors"; } | events'

# No column is lost, and the table reads back the same.
shows 'lane,name,class,start_ns,end_ns,corr_id,grd_x,' 'svgtrace --format csv $t/nsys.csv'
shows 'grid_size_x=8192' 'svgtrace --format csv $t/nsys.csv $t/rocprofv3.csv'
for file in "$t"/*; do
    same "svgtrace --format csv $file" "svgtrace --format csv $file | svgtrace --format csv"
done

# Ranks stay apart, by their files' names or by the rank that PyTorch gives.
lanes() { times "$@" | cut -d, -f1 | LC_ALL=C sort -u | paste -sd '|'; }
head -n 5 $t/nsys.csv >rank0.csv
cp $t/nsys.csv rank1.csv
prints 'Example GPU (0) stream 13 (rank1.csv)|Example GPU (0) stream 7 (rank0.csv)|Example GPU (0) stream 7 (rank1.csv)' \
    'lanes rank0.csv rank1.csv'
for rank in 3 4; do
    echo '{"distributedInfo": {"backend": "nccl", "rank": '$rank', "world_size": 8}, "traceEvents": [
{"ph":"X","cat":"kernel","name":"k","pid":'$rank',"tid":7,"ts":1,"dur":1}]}' >$rank.json
    cp $t/rocprofv3.csv ${rank}_kernel_trace.csv
    printf 'Function,Process_Id,Thread_Id,Start_Timestamp,End_Timestamp\nhipInit,1,1,5,9\n' >${rank}_hip_api_trace.csv
done
prints 'GPU 3 stream 7 (rank 3)|GPU 4 stream 7 (rank 4)' 'lanes 3.json 4.json'
prints 'Agent 2 queue 1|Agent 2 queue 2|Process 1 thread 1' 'lanes 3_*.csv'
shows 'Process 1 thread 1 (3_kernel_trace.csv)|Process 1 thread 1 (4_kernel_trace.csv)' 'lanes ?_kernel*.csv ?_hip*.csv'
shows '2 events on 1 lane' 'svgtrace 3_hip_api_trace.csv 4_hip_api_trace.csv 3_kernel_trace.csv --lanes thread'
prints 3 'cat $t/events.csv $t/events.csv | times | cut -d, -f1 | sort -u | wc -l'

shows 'chrome.json: its events lie 1,700,000,000 s from' 'svgtrace -o both.svg $t/nsys.csv $t/chrome.json 2>&1'
prints '' 'svgtrace -o both.svg $t/nsys.csv $t/nvprof.csv 2>&1'

# Of two formats joined into one file, neither is dropped in silence.
joined=("$t"/{events,nsys,nvprof,rocprof,rocprofv3,starvz}.csv "$ROOT/tests/cli/svgtrace/tables/results.csv")
for first in "${joined[@]}"; do
    for second in "${joined[@]}"; do
        [[ $first == "$second" ]] || fails 2 'stdin:' "cat '$first' '$second' | svgtrace"
    done
done
fails 2 'stdin:9: a table of another format starts here' 'cat $t/nvprof.csv $t/events.csv | svgtrace'

# Many blocks, pairs that cross them, and more held rows than stay in memory.
awk 'BEGIN { print "{\"traceEvents\":[{\"ph\":\"B\",\"name\":\"all\",\"tid\":9,\"ts\":0},"
    for (i = 0; i < 60000; i++)
        printf "{\"ph\":\"X\",\"name\":\"a \\\"long\\\" name, which [has] {brackets} in it %d\",\"tid\":%d,\"ts\":%d,\"dur\":3},\n", i, i % 4, i
    print "{\"ph\":\"E\",\"tid\":9,\"ts\":70000}],\"baseTimeNanoseconds\":5}" }' >big.json
prints '60001 thread 9,all,all,5,70000005' 'events big.json | awk "END { print NR, \$0 }"'
same 'OMP_NUM_THREADS=1 svgtrace big.json | cksum' 'OMP_NUM_THREADS=3 svgtrace big.json | cksum'
fails 2 'point TMPDIR at a folder' 'TMPDIR=absent events big.json'

# One bad event is left out and counted. A file with nothing else is an error.
warns() { shows "$1" "$2 | svgtrace 2>&1 >/dev/null"; }
warns 'stdin:50002: left out 2 spans whose end is before its start' 'sed "50002s/:3}/:-3}/; 59000s/:3}/:-1}/" big.json'
warns 'stdin:3: left out 1 span whose end' 'printf "lane,start_ns,end_ns\na,1,2\na,5,4\n"'
warns 'stdin:6: left out 1 span whose end' 'sed "s/  40.500/ -40.500/" $t/magma.svg'
warns 'stdin:5: left out 1 span whose end' 'sed "5s/6.500000/0.5/" $t/pj_dump.csv'
warns 'stdin:6: left out 1 span with no start' 'sed "s/1000.25/null/" $t/chrome.json'
warns 'left out 1 span past what 64 bits' 'sed "s/1000.25/18446744073709551.615/" $t/chrome.json'
warns 'left out 1 span with no end' 'sed "s/,12.500000,/,,/" $t/nvprof.csv'
warns 'stdin:42: left out 1 row of totals' '{ cat $t/events.csv; echo Total,,,5,9; }'
prints 'a,total,1,2' 'printf "name,lane,start_ns,end_ns\ntotal,a,1,2\n" | times'
fails 2 'stdin:2: there is no whole event, but 1 span whose end' 'printf "lane,start_ns,end_ns\na,5,4\n" | svgtrace'
fails 2 'stdin:3: the last row has no line end' 'printf "lane,start_ns,end_ns\na,1,2\na,50,6" | svgtrace'
fails 2 'stdin:6: this is not the JSON of an event' 'sed "s/1000.25/10Killed/" $t/chrome.json | svgtrace'
fails 2 'stdin:6: a string does not end on its line' 'sed "s/aten::linear/a\"b/" $t/chrome.json | svgtrace'
fails 2 'stdin:6: this is not the JSON of an event' 'sed "s/aten::linear/a \"b\" c/" $t/chrome.json | svgtrace'
fails 2 'cut off' 'head -c 500 $t/chrome.json | svgtrace'
fails 2 'cut off' 'head -n 19 $t/chrome.json | svgtrace'
fails 2 'cut off' 'json "[{\"ph\":\"X\",\"ts\":1"'
fails 2 'cut off' 'head -n 12 $t/magma.svg | svgtrace'
fails 2 'cut off' 'head -c -9 $t/pj_dump.csv | svgtrace'
fails 2 'text after the end of the JSON' 'cat $t/chrome.json $t/chrome.json | svgtrace'
fails 2 'limit of 1000 levels' '{ printf "[{\"ph\":"; head -c 2000 /dev/zero | tr "\0" "["; } | svgtrace'
fails 2 'limit of 100000 lanes' 'seq 0 100000 | sed "s/$/,1,2/; 1i lane,start_ns,end_ns" | svgtrace'
fails 2 'the times have no unit' 'grep -v ^ms $t/nvprof.csv | svgtrace'
fails 2 '--output-format csv' 'json "{\"rocprofiler-sdk-tool\":[{}]}"'
fails 2 'control characters' 'printf "{\\0\\0" | svgtrace'
fails 2 'no traceEvents array' 'json "{\"a\":1}"'
fails 2 '--timestamp on' 'cut -d, -f1-4 $t/rocprof.csv | svgtrace'
fails 2 'convert it with pj_dump' 'printf "%%EventDef PajeSetState 1\n%%EndEventDef\n" | svgtrace'
fails 2 'table of counters' \
    'printf "Agent_Id,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp\n1,k,SQ_WAVES,4,5,9\n" | svgtrace'
fails 2 'worker states' \
    'printf "Nature, ResourceId, Type, Start, End, Duration, Value\nVariable, sched, Ready, 0, 1, 1, 7\n" | svgtrace'
fails 2 'an events table needs' 'printf "lane,name,start,end\na,x,1,2\n" | svgtrace'
fails 2 'an events table needs' 'printf "name,start_ns,end_ns\nx,1,2\n" | svgtrace'
fails 2 'unknown format' 'svgtrace fixtures/hipblas_syr2.txt'
holds '! svgtrace -o out.svg $t/events.csv absent.csv && ! test -e out.svg'

# A spreadsheet keeps six digits of a long time stamp.
fails 2 'a spreadsheet has rounded' 'printf "lane,start_ns,end_ns\na,1.23457E+16,1.23457E+16\n" | svgtrace'
fails 2 'has rounded' 'printf "lane,start_ns,end_ns\na,1.71234567890123E+018,1.71234567890223E+018\n" | svgtrace'
fails 2 'has rounded' 'printf "lane,start_ns,dur_ns\na,1.71235e+18,5\n" | svgtrace'
prints 'a,,unnamed,1000000000000,2000000000000' 'printf "lane,start_ns,end_ns\na,1e12,2e12\n" | events'
fails 2 'stdin:6: ts is 1.69584e+15, which has been rounded' 'sed "s/1000.25/1.69584e+15/" $t/chrome.json | svgtrace'

# Another program's line, printed into a trace. make check-torn tries every place.
fails 2 'stdin:6: a tag holds text' 'sed "6s/<re/&Killed now\n/" $t/magma.svg | svgtrace'
fails 2 'stdin:2: a message seems to be printed' 'sed "2s/Agent 2/Agent Killed\n2/" $t/rocprofv3.csv | svgtrace'
same 'events $t/magma.svg' 'sed "s/\" width/\"\n  width/; s/<rect /<rect\n  /" $t/magma.svg | events'
