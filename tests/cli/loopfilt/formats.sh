# shellcheck shell=bash
AMG=fixtures/maqao_amg_loops.txt
L=fixtures/loops
PAGES=$L/heat_experiment/RESULTS/heat_one_html
EXPERT=$L/heat_experiment/shared/run_0/expert_loops.csv
LPROF=$L/heat_experiment/shared/lprof_npsu_run_0/lprof_loops.csv
# The rows without their header.
pick() { loopfilt --columns "$@" | tail -n +2; }
count_and_cover() { pick coverage_pct "$@" | awk '{ sum += $1 } END { printf "%d %.2f", NR, sum }'; }

# Pasted text
prints '97 78.84' "count_and_cover <$AMG"
prints 'stdin,armclang_5,2671,exec,ams.c,3674,3675,hypre_ParCSRRelaxThreads.omp_outlined.28,Innermost,36.91,36.91,7.92,5.95,96,16.67,58.33,1,1.54,1.33,1.04,0,2,0,0,1,indirect access,5.95,7.92,' \
    "loopfilt <$AMG | sed -n 2p"
prints '3662,3682,' "pick line_first,line_last,stride_0 --where loop_id=2666 $AMG"
prints '97 78.84' "cut -f 3,5 $AMG | count_and_cover"
prints '194 157.68' "(cat $AMG; echo; cat $AMG) | count_and_cover"
resave() { awk -F'\t' -v OFS=';' '{ for (i = 5; NR > 3 && i <= NF; i++) sub(/\./, ",", $i); $22 = $22; print $0 "\r" }'; }
same "loopfilt <$AMG" "resave <$AMG | loopfilt"
same "loopfilt <$AMG" "sed '100a Total\t\t\t\t78.84$(printf '\\t%.0s' {1..17})' $AMG | loopfilt"
same "loopfilt <$AMG" "awk -v OFS='\t' '{ print } NR == 50 { \$0 = \"\"; \$5 = 78.84; \$22 = \"\"; print }' $AMG | loopfilt"
NBSP=$'\xc2\xa0' EN_DASH=$'\xe2\x80\x93' WIDE_OPEN=$'\xef\xbc\x88' WIDE_CLOSE=$'\xef\xbc\x89'
for edit in "4,100s/ /$NBSP/g" "4,100s/-/$EN_DASH/g" "3s/(/$WIDE_OPEN/g; 3s/)/$WIDE_CLOSE/g"; do
    same "loopfilt --columns run,module,file,line_last,coverage_pct,time_s,vec_ratio_pct <$AMG" \
        "sed '$edit' $AMG | loopfilt --columns run,module,file,line_last,coverage_pct,time_s,vec_ratio_pct"
done
same "pick loop_id,speedup_full_vec <$EXPERT" "sed '2,\$s/ /$NBSP/g' $EXPERT | pick loop_id,speedup_full_vec"
same "loopfilt <$LPROF" "sed '1s/_/ /g' $LPROF | loopfilt"
prints $'a,1.5\nb,2.5' "printf 'Loop id\tCoverage a (%%)\tCoverage b (%%)\tGFLOPS a\tGFLOPS b\n1\t5\t6\t1.5\t2.5\n' | pick run,gflops"
prints '1,3,4' "printf 'Loop id\tCoverage 1 (%%)\tStride 1\n7\t3\t4\n' | pick run,coverage_pct,stride_1"
fails 2 'stdin:5: the row has 21 cells' "sed '5s/\t0\t/\t/' $AMG | loopfilt"
fails 2 'stdin:5: the row has 1 cell' "sed '5s/\t/ /g' $AMG | loopfilt"
fails 2 "stdin:4: Exclusive Coverage armclang_5 (%) is 'hot'" "sed '4s/36.91/hot/' $AMG | loopfilt"
fails 2 'cannot be negative' "sed '4s/36.91/-1/' $AMG | loopfilt"
fails 2 'cut off' "head -c 900 $AMG | loopfilt"
fails 2 'limit of 256 runs' "printf '%s\n' \"Loop id\$(printf '\tCoverage r%d (%%)' {1..257})\" | loopfilt"

# Pages
prints 'void stencil::Grid<double, std::allocator<double> >::apply<stencil::Laplace<3> >(stencil::Field const&, int)' \
    "pick function --where loop_id=57 $PAGES/loops_index.html | tr -d '\"'"
prints 'base,sweep.c,36,46,50.00,"/src/sweep.c:36-38,/src/sweep.c:45-46,/src/index.h:7-7"' \
    "pick run,file,line_first,line_last,array_access_efficiency,source_ranges --where loop_id=11 $PAGES/loops_index.html"
prints '3,10.00,25,"/src/sweep.c:40-41,/src/sweep.c:43-44"' \
    "pick loop_id,time_s,vec_len_use_pct,source_ranges --top 1 $L/old_build_index.html"
prints $'t2,libmpi-4.so.40,,0,,\nt4,libmpi-4.so.40,,4,0.50,1.3\nt8,libmpi-4.so.40,,10,1.00,2' \
    "pick run,module,file,coverage_pct,time_s,speedup_balance --where loop_id=44 $L/scaling_index.html"
prints $'1\n0.67\n0.33' "pick efficiency --where loop_id=31 $L/scaling_index.html"
same "loopfilt <$EXPERT" "loopfilt <$PAGES/expert_summary.html"
prints '0 0.00' "sed '/^<tr><td>/d' $L/scaling_index.html | count_and_cover"
fails 2 'the page is cut off' "head -n 9 $PAGES/loops_index.html | loopfilt"
fails 2 'the page is cut off' "head -n -3 $PAGES/loops_index.html | loopfilt"
fails 2 'stdin:8: the row has' "sed '8s/<td>Innermost<.td>//' $PAGES/loops_index.html | loopfilt"
fails 2 'limit' "(head -n 7 $PAGES/loops_index.html; echo '<tr><td>'; head -c 9M /dev/zero; echo '</td></tr>') | loopfilt"
fails 2 'limit of 100 MiB' "(head -n 7 $PAGES/loops_index.html; head -c 110M /dev/zero) | loopfilt"

sed 's/Laplace/Poisson/g' $PAGES/loops_index.html >other.html
same "pick function $PAGES/loops_index.html other.html" "cat $PAGES/loops_index.html other.html | pick function"
fails 2 'text after the end of the page' "cat other.html $LPROF | loopfilt"
fails 2 'text after the end of the page' "cat other.html $EXPERT other.html | loopfilt"

# MAQAO's CSV files
prints '11,sweep.c,36,46,"index.h:7-7,sweep.c:36-38,sweep.c:45-46"' \
    "pick loop_id,file,line_first,line_last,source_ranges --level outermost $EXPERT"
prints '2.00,4.00 - 5.00' "pick speedup_full_vec,cqa_cycles --where loop_id=57 $EXPERT"
prints '10,50,1,1.20,8,10000000000' \
    "pick coverage_pct,incl_coverage_pct,time_s,max_thread_time_s,threads,flops --level outermost $LPROF"
prints '7.5,0.5,0.6' "printf 'loop_id;module;level;time_p;time_s;time_s_max;\n1;a;Single;7.5;0.5;0.6;\n' | pick coverage_pct,time_s,max_thread_time_s"
fails 2 'cut off' "head -c -40 $EXPERT | loopfilt"
for start in '<html><head><title>OV - heat - Summary</title>' 'path ID;cycles L1;cycles L1 if clean' \
    'metric;help;value;color;details;' 'function_id;module;function_name;source_info;time_p;'; do
    fails 2 'holds no loop table: give loops_index.html' "echo '$start' | loopfilt"
done
fails 2 'looks like a table of function, a_type, b_type, c_type, ..., and has no profiler' 'loopfilt fixtures/hipblas_syr2.txt'

# Experiment directories
runs() { pick source,run "$@" | uniq -c | tr -s ' '; }
cp -r $L/heat_experiment exp
chmod -R u+w exp
cp $LPROF exp/shared/lprof_npsu_run_0/lprof_loops_node1_7_7.csv
prints ' 6 exp,base' 'runs exp/'
prints ' 6 .,base' 'cd exp && runs .'
prints ' 6 exp,run_0' 'runs exp/shared'
mkdir exp/shared/lprof_npsu_run_{1,3}
gzip <$LPROF >exp/shared/lprof_npsu_run_1/lprof_loops.csv.gz
cp $LPROF exp/shared/lprof_npsu_run_3
prints $' 6 exp,base\n 6 exp,run_1\n 6 exp,run_3' 'runs exp'
cp $L/scaling_index.html exp/RESULTS/heat_one_html/loops_index.html
prints $'run_3\nt2\nt4\nt8' 'pick run exp | sort -u'
sed -i '/^<tr><td>/d' exp/RESULTS/heat_one_html/loops_index.html
prints 'run_0,2.00' 'pick run,speedup_fp_vec --top 1 exp'
mkdir -p all/empty && cp -r $PAGES all/a_one_html && cp -r $L/heat_experiment all/b && ln -s b all/latest
prints $' 6 all/a_one_html,base\n 6 all/b,base' 'runs all'
mkdir -p two/detailed two/RESULTS/{a,b}_one_html && cp -r $PAGES two/detailed/run_1
cp $EXPERT two/detailed/run_1
cp $PAGES/expert_summary.html two/RESULTS/a_one_html && cp $PAGES/expert_summary.html two/RESULTS/b_one_html
prints $' 6 two,run_0\n 6 two/RESULTS/b_one_html,run_0\n 6 two/detailed/run_1,base' 'runs two'
fails 2 'all/empty: this directory holds no loop table' 'loopfilt all/empty'

# Other profilers
prints 'cycles,heat,main,2.00,90.00,heat
cycles,heat,sweep._omp_fn.0,60.00,60.00,heat
cycles,libsolve.so,"solve(Grid const&, int)",28.00,28.00,heat
cycles,[kernel.kallsyms],clear_page,10.00,10.00,heat 2
cache-misses,libsolve.so,"solve(Grid const&, int)",75.00,,heat
cache-misses,heat,sweep._omp_fn.0,25.00,,heat' \
    "pick run,module,function,coverage_pct,incl_coverage_pct,command $L/perf_report.txt"
prints '18.0000' "pick time_s --total-time 30 --run cycles --function sweep $L/perf_report.txt"
same "loopfilt <$L/perf_report.txt" "head -c -1 $L/perf_report.txt | loopfilt"
fails 2 'cut off' "head -c -24 $L/perf_report.txt | loopfilt"
fails 2 'stdin:13: the row does not line up' "sed '13s/ heat /heat/' $L/perf_report.txt | loopfilt"
same "loopfilt <$L/perf_report.txt" "sed -e '8s/.*/           60.00%/' -e '9s/.*/60.00% main;sweep/' $L/perf_report.txt | loopfilt"
fails 2 'without -t or --hierarchy' "sed 's|Command  Sh|Command / Sh|' $L/perf_report.txt | loopfilt"
fails 2 'without -t or --hierarchy' "printf '# Total Lost Samples: 0\n# Overhead,Symbol\n 9.00%%,[.] f\n' | loopfilt"
same "loopfilt <$L/perf_report.txt" "sed '13s/^/\x1b[31m/' $L/perf_report.txt | loopfilt"
prints $'sweep,62.50,2.50,100,25.00\n"solve(Grid const&, int)",25.00,1.00,2000,0.50\nmain,12.50,0.50,,' \
    "pick function,coverage_pct,time_s,calls,self_ms_per_call $L/gprof_flat.txt"
prints 'sweep,sweep.c,41' "sed 's/sweep/& (sweep.c:41 @ 11a6)/' $L/gprof_flat.txt | pick function,file,line_first --top 1"
fails 2 'stdin:6: this is not a row' "sed '6s/ 100 / /' $L/gprof_flat.txt | loopfilt"
prints $'sweep,sweep.c,40,,6.250000\nsolve,,,,2.500000' \
    "pick function,file,line_first,coverage_pct,time_s --top 2 $L/vtune_hotspots.csv"
prints '2 43.75' "count_and_cover --total-time 20 --min-cov 10 $L/vtune_hotspots.csv"
fails 2 'give --total-time' "loopfilt --min-cov 1 $L/vtune_hotspots.csv"
for option in --min-cov --cumulative; do
    fails 2 "stdin:2: $option needs coverage_pct" "loopfilt $L/vtune_hotspots.csv | loopfilt $option 1"
done
prints 'Total' "sed 's/main/Total/' $L/gprof_flat.txt | loopfilt | pick function --where time_s=0.5"
same "loopfilt <$L/advisor_survey.csv" "tr '\n' '\r' <$L/advisor_survey.csv | sed 's/figures,\r/figures,\n/' | loopfilt"
same "loopfilt <$EXPERT" "sed '1s/ /$NBSP/g; 1s/(/$WIDE_OPEN/g' $EXPERT | loopfilt"
prints $'7,sweep.f90,40,2.5000,3.50\n3,solve.f90,18,0.7500,\n4,,,0,\n,io.f90,9,,' \
    "pick loop_id,file,line_first,time_s,gain_estimate $L/advisor_survey.csv"

# Our own table, and columns that come late
for file in $AMG "$L"/*.* $EXPERT $LPROF; do
    same "loopfilt $file" "loopfilt $file | loopfilt"
done
same "loopfilt $AMG $EXPERT" "loopfilt $AMG $EXPERT | loopfilt"
same "loopfilt $AMG $EXPERT" "(loopfilt $AMG; loopfilt $EXPERT) | loopfilt"
same "loopfilt $EXPERT $EXPERT | tail -n 6" "(loopfilt $EXPERT; loopfilt $AMG $EXPERT) | loopfilt | tail -n 6"
prints 'source_ranges=sweep.c:40-44;number_of_paths=1;cqa_cycles=4.00' \
    "pick extra --where loop_id=12 --module heat $AMG $EXPERT"
prints '"128,256","1,2",NA' "loopfilt --tag a=128,256 --tag b=1,2 --tag c=NA $AMG | pick a,b,c --top 1"
prints "'=f()" "printf 'Loop id\tSource Function\n1\t=f()\n' | loopfilt | pick function"
prints $'maqao-table\nmaqao-html\nperf\ngprof\nvtune\nadvisor' \
    "loopfilt --detect $AMG $L/{scaling*,perf*,gprof*,vtune*,advisor*} fixtures/hipblas_syr2.txt | cut -f 1"
fails 2 '6 84.00' "count_and_cover missing.csv $EXPERT"
holds "! loopfilt -o out.csv $AMG missing.csv && test ! -e out.csv"
