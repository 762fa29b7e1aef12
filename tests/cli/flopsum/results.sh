# shellcheck shell=bash disable=SC2016
csvnorm fixtures/hipblas_syr2.txt >syr2.csv
csvnorm fixtures/bench/* >all.csv
cells() { flopsum --format csv --columns "$@" | tail -n +2; }
table() { printf '%s\n' "$@"; }
head='producer,function,type,m,n,k,time_us,gflops,gbps,error,status'

prints '20,6460129280,19381739520,16706.5,386.683583,0' 'cells rows,flops,bytes,total_time_us,gflops,flagged --total syr2.csv'
shows '6,460,129,280 flops, 19,381,739,520 bytes, 16,706.5 us, 386.68 GFLOP/s' 'flopsum syr2.csv'
shows 'device,function,type,impl,rows,flops,bytes,total_time_us,gflops,gbps,flagged,' 'flopsum --format csv syr2.csv'
prints '100,2
2048,1' 'table "$head" ,gemm,d,1,100,1,2,,,, ,gemm,d,1,2048,1,1,,,, | cells n,total_time_us --by n'
fails 2 "there is no column 'size'" 'flopsum --by size syr2.csv'

# Every producer's own model is known, so nothing that they print rightly is flagged.
holds 'flopsum --strict all.csv'
flagged() { table "$head" "$@" | cells flagged --total; }
prints 0 'flagged rocblas,syrk,d,,100,50,10,100.01,,,'
prints 0 'flagged magma,syrk,d,,100,50,10.0,50.50,,,'
prints 1 'flagged rocblas,syrk,d,,100,50,10,50.5,,,'
prints 1 'flagged hipblas,gemm,s,100,100,100,10,200.02,12,,'
prints 0 'flagged gbench,gemm,s,100,100,100,10,7,7,,'
for file in fixtures/bench/{hipblaslt_winner.log,cutlass_gemm.log,slate_gemm.txt,babelstream.txt,magma_two_runs.txt}; do
    fails 1 misprinted "csvnorm $file | awk -F, -v OFS=, 'NR == 4 || NR == 3 { if (\$19) \$19 *= 1.1; else \$20 *= 1.1 } 1' | flopsum --strict"
done

# A misprint stays in the totals, by its time. What failed or cannot be true does not.
table "$head" hipblas,symm,s,100,100,,10,200,1.402e+10,, >misprint.csv
prints '14.02,1,0' 'cells gbps,flagged,excluded --total misprint.csv'
shows 'misprint.csv:2  symm      s     misprinted: 1.402e+10 GB/s should be 14.02' 'flopsum misprint.csv'
table "$head" ,gemm,d,100,100,100,{'10,,,,','10,,,,failed','10,,,0.5,ok','0.01,,,,',',,,,invalid','99,,,,aggregate'} >bad.csv
prints '5,2000000,10,4,4' 'cells rows,flops,total_time_us,flagged,excluded --total --peak-gflops 1000 bad.csv'
prints '3 4 6' 'flopsum --flagged --columns line bad.csv | tail -n +2 | xargs'
prints '3 6' 'flopsum --flagged --max-error 1 --columns line bad.csv | tail -n +2 | xargs'
shows 'the first at bad.csv:3. No total counts them.' 'flopsum --format markdown bad.csv | grep "^- "'
shows '24000 GB/s is above the peak of 500' 'flopsum --peak-gbps 500 bad.csv'
fails 1 'Flagged: 1 row that failed' 'flopsum --strict bad.csv'
fails 1 '3 flagged rows' 'flopsum --format csv bad.csv | flopsum --strict'
fails 2 "stdin:2: status is 'so-so'" 'table "$head" ,gemm,d,1,1,1,1,,,,so-so | flopsum'
fails 2 "stdin:2: n is '1.5'" 'table "$head" ,gemm,d,1,1.5,1,1,,,, | flopsum'
prints '1,2' 'table function,type,n,time_us axpy,d,5,2 Total,,5,2 | cells rows,total_time_us --total'

# What has no model has no work, and does not water down a rate.
prints '2000,1010,0.2' 'table "$head" ,axpy,d,,1000,,10,,,, ,mystery,d,,1000,,1000,,,, | cells flops,total_time_us,gflops --total'
shows '--function NAME' 'cut -d, -f7- fixtures/hipblas_syr2.txt | csvnorm | flopsum'
shows 'csvnorm --type' 'cut -d, -f7- fixtures/hipblas_syr2.txt | csvnorm -f syr2 | flopsum --format csv 2>&1'
prints '220
540' 'table function,type,n,time_us,extra spmv,d,10,2, spmv,d,10,1,nnz=270 | cells flops --by time_us'

# Repeats, the roofline and call logs.
table function,type,n,lda,time_us syr,d,100,100,{10,14,11,12,13} syr,d,100,128,9 >repeats.csv
prints '100,5,10,12,16.6667
128,1,9,9,' 'cells lda,repeats,min_us,median_us,spread_pct --cases repeats.csv'
shows '1 case with repeats' 'flopsum repeats.csv'
table function,type,m,n,k,threads,time_us gemm,d,1000,1000,1000,2,40000 axpy,d,,1000000,,1,4800 >roof.csv
prints '83.3333333,50.0000
0.0833333333,25.0000' 'cells intensity,roofline_pct --by function --peak-gflops 100 --peak-gbps 20 roof.csv'
table function,type,level,threads,gflops,gbps peak_fma,f64_r,,{1,2},100, peak_fma,f32_r,,2,200, \
    peak_read,,L1,1,,300 peak_read,,memory,1,,10 peak_copy,,memory,2,,20 >machine.csv
prints '50.0000 50.0000' 'cells roofline_pct --cases --machine machine.csv roof.csv | xargs'
same 'flopsum --total --format csv --machine machine.csv roof.csv' 'flopsum --format csv --machine machine.csv roof.csv | flopsum --total --format csv'
fails 2 'holds no peak rates' 'flopsum --machine roof.csv roof.csv'
prints 'gemm_ex,900,378000000
gemm,7,84000000
dot,25,200000' 'csvnorm fixtures/bench/rocblas_profile.yaml | cells function,calls,flops --cases'
shows '3 shapes, by flops times calls' 'csvnorm fixtures/bench/rocblas_calls.log | flopsum'

same 'flopsum --format csv all.csv' 'flopsum --format csv --by source,device,function,type,impl,threads all.csv | flopsum --format csv'
awk 'NR == 1 { print; next } { for (i = 0; i < 4000; i++) print }' bad.csv >long.csv
same 'OMP_NUM_THREADS=1 flopsum long.csv' 'OMP_NUM_THREADS=3 flopsum long.csv'
prints '96000,96' 'table function,type,n,batch,time_us peak_update,d,1000,6,1 | cells bytes,gbps --total'

# --flagged keeps the order of the input, across threads and files.
{ echo n,time_us,status; seq -f %g,1,failed 200000; } >all_failed.csv
same 'flopsum --flagged --format csv --columns line all_failed.csv all_failed.csv' 'echo line; seq 2 200001; seq 2 200001'

# The letter of a BLAS name gives the type, and a rate mends a time that was printed as 0.02 s.
prints $'flops,bytes\n10000,7200' \
    'printf "%s\n" function,m,n,k,time_us DGEMM,10,10,10,1 zgemm,10,10,10,1 | flopsum --total --format csv --columns flops,bytes'
prints $'gflops\n552.42' 'csvnorm --where impl=gpu --where n=3000 "$ROOT/fixtures/bench/magma_two_runs.txt" |
    flopsum --total --format csv --columns gflops'

# Any table with a time is results, and its own rate stands where there is no model.
for time in s,0.002 ms,2 us,2000 ns,2000000; do
    prints 2000 "table case_name,time_${time%,*} a,${time#*,} | cells total_time_us --total"
done
table function,n,threads,time_s,gflops cg,64,{1\,6\,2,2\,4\,3,4\,3\,4} >own.csv
prints '1,2 2,3 4,4' 'cells threads,gflops own.csv | xargs'
prints '36000000000,' 'cells flops,gflops --total own.csv'
prints ',2' 'table function,impl,n,time_us daxpy,{a,b},8,1 | cells gflops,rows --by n'
prints ',2' 'table function,impl,n,time_us daxpy,{a,b},8,1 | flopsum --by n --format csv | cells gflops,rows --total'
prints 'syr2,f64_r,3' 'table function,type,n,time_us {dsyr2\,,syr2\,d,SYR2\,f64_r},8,1 | cells function,type,rows'
prints '1.0000,100.00 1.5000,75.00 2.0000,50.00' 'cells speedup,efficiency_pct --scaling threads own.csv | xargs'
shows 'cg scales poorly' 'flopsum own.csv'
prints '1.0000 4.0000' 'table function,gpus,time_s f,{1\,8,4\,2,4\,1,4\,9} | cells speedup --scaling gpus | xargs'
fails 2 'gpus' 'flopsum --scaling gpus own.csv'
fails 2 '--threshold needs' 'flopsum --threshold 3 own.csv'
fails 2 '--by groups totals' 'flopsum --by n --cases own.csv'

# A cliff is a fall that memory cannot explain.
found() { table function,impl,m,n,k,time_us "$@" | cells text --findings; }
shows 'gemm f64_r has a cliff: it falls from 2,000 GFLOP/s at n=2000 to 500 GFLOP/s at n=4000' \
    'found dgemm,,{1000\,1000\,1000\,1000,2000\,2000\,2000\,8000,4000\,4000\,4000\,256000}'
prints '' 'found daxpy,,,{1000\,\,1,2000\,\,2,4000\,\,16,8000\,\,32}'
shows 'at n=4000' 'found daxpy,,,{1000\,\,1,2000\,\,2,4000\,\,16,8000\,\,8}'
shows 'its time leaps from 2 us at n=20 to 50 us at n=40' 'found mine,,,{10\,\,1,20\,\,2,40\,\,50,80\,\,9}'
shows 'gpu is 2 times as fast as cpu, in the geometric mean of 3 sizes. They cross between n=10 and n=100, above which gpu wins' \
    'found f,cpu,,{10\,\,1,100\,\,8,1000\,\,64} f,gpu,,{10\,\,4,100\,\,4,1000\,\,4}'
