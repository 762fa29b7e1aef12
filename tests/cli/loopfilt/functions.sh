# shellcheck shell=bash
# Profiles by function: perf's layouts, BSD's gprof and VTune's text.
pick() { loopfilt --format csv --columns "$@" | sed 1d | xargs; }
# report EVENT COUNT TITLES RULE ROW...
report() { printf '%s\n' "# Samples: 3K of event '$1'" "# Event count (approx.): $2" "# $3" "# $4" '#' "${@:5}" ''; }
plain() { report "$1" 4000000000 'Overhead  Shared Object  Symbol' '........  .............  ......' \
    '    75.00%  app            [.] push' '    25.00%  app            [.] pull'; }
counted() { report "$1" 3000 'Overhead       Samples  Symbol' '........  ............  ......' \
    "    $2%             2  [.] push" "    $3%             1  [.] pull"; }

prints 'push,3.000000,cpu pull,1.000000,cpu' 'plain cpu-clock:u | pick function,time_s,time_basis'
prints '6.0000 2.0000' 'plain cpu-clock | pick time_s --total-time 8'
prints 'push, pull,' 'plain cycles:P | pick function,time_s'
prints 'push, pull,' 'plain page-faults | pick function,time_s --total-time 8'
shows 'page-faults is no measure of time' 'plain page-faults | loopfilt --total-time 8 2>&1'
prints '66.6667 33.3333' 'counted cpu-clock 66.67 33.33 | pick coverage_pct'
prints '90.00 10.00' 'counted cycles 90.00 10.00 | pick coverage_pct'

# Two events are one profile, and an event that comes again is another.
prints 'stdin,cycles stdin,faults stdin:19,cycles stdin:19,faults' \
    '{ plain cycles; plain faults; plain cycles; plain faults; } | pick source,run --function push'
prints 'stdin stdin:4' "printf 'Function,CPU Time\n%s\n\n' f,1 f,2 | pick source"
prints 2 'cat fixtures/loops/gprof_flat.txt{,} | pick source | xargs -n1 | sort -u | wc -l'

same 'plain cycles | loopfilt' '{ seq -f " %g%% done" 90000; plain cycles; echo " 3 steps left"; } | loopfilt'
same 'plain cycles | loopfilt' 'plain cycles | sed "s/^/[1,0]<stdout>:/" | loopfilt'
prints 'main,1.00,99.00 push,98.00,98.00' "printf '%s\n' 'Samples: 1K of event '\''cycles'\' \
    '  Children      Self  Command  Shared Object  Symbol' \
    '+   99.00%     1.00%  app      app            [.] main' \
    '-   98.00%    98.00%  app      app            [.] push' '     98.00% main' |
    pick function,coverage_pct,incl_coverage_pct"
prints 'push,30.00,70.00' "report cycles 1 ' Latency  Overhead  Symbol' '........  ........  ......' \
    '    70.00%    30.00%  [.] push' | pick function,coverage_pct,latency_pct"

prints 'f g(int) h' "printf '%s\n' '  %   cumulative   self              self     total' \
    ' time   seconds   seconds    calls  ms/call  ms/call  name' ' 50.0 2.00 2.00 1 9.00 9.00 f [12]' \
    ' 25.0 3.00 1.00 g(int)' ' 25.0 4.00 1.00 h (7)' | pick function"
prints 'push,1.250,app,push.c' "printf '%s\n' 'vtune: Using result path' 'Function  CPU Time  Module  Source File' \
    '--------  --------  ------  -----------' 'push        1.250s  app     push.c' 'vtune: Executing actions 100 % done' |
    pick function,time_s,module,file"
