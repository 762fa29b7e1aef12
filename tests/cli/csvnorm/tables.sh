# shellcheck shell=bash disable=SC2016
log() { printf '%s\n' "$@"; }
clean='name,time_s,size
a b,1.5,1024
c,0.25,2048'

prints "$clean" 'log "Name,Time (s),Size" "a b,1.5,1024" c,0.25,2048 | csvnorm'
prints "$clean" 'log "Timings, second try" "" "Name; Time (s) ;Size;" "a b;1,5;1.024;" ";;;" "Name; Time (s) ;Size;" "c;0,25;2.048;" | csvnorm'
prints "$clean" 'log "Results,," "Name,Time (s),Size" "a b,1.5,\"1,024\"" c,0.25,2048 | csvnorm'
prints "$clean" 'log 1 2 3 "|" "Name,Time (s),Size" "a b,1.5,1024" c,0.25,2048 "|" | csvnorm'
prints "$clean" 'log "Name,Time (s),Size" "a b,1.5,1024" "Name,Time (s),Size" c,0.25,2048 | cat -n | csvnorm'
prints "$clean" 'log "| Name | Time (s) | Size |" "|---|--:|--:|" "| a b | 1.5 | 1024 |" "| c | 0.25 | 2048 |" | csvnorm'
prints "$clean" 'log "Name    Time (s)   Size" "----    --------   ----" "a b          1.5   1024" "c           0.25   2048" | csvnorm'
prints 'a,b' 'log a,b | csvnorm'
prints "a,b
'=1+1,-2" 'log a,b =1+1,-2 | csvnorm'
prints '' 'log a,b 1,2 >plain.csv; csvnorm --detect plain.csv'
prints 'a,b,extra
1,2,
3,,c=4' 'log a,c 3,4 >other.csv; csvnorm plain.csv other.csv'
fails 2 'stdin:3: the row has 3 cells' 'log a,b 1,2 3,4,5 6,7 | csvnorm'
fails 2 'stdin:2: the row has 3 cells' 'log a,b 3,4,5 | csvnorm'
fails 2 'ambiguous' 'log "a;b" "x;1,234" | csvnorm'
fails 2 'unknown format: it looks like text' 'log "Dear all, here is" "the news, such as it is." | csvnorm'
fails 2 'give it to csvnorm alone' 'csvnorm fixtures/bench/slate_gemm.txt plain.csv'

# Our own results come through unchanged, and a table of one's own gets all the columns.
csvnorm fixtures/bench/* >all.csv
same 'cat all.csv' 'csvnorm all.csv'
prints "results	all.csv" 'csvnorm --detect all.csv'
prints 'source,line,function,type,uplo,time_us,status
stdin,2,syr2,f64_r,L,2.5,ok' 'log "Function;Type;Uplo;Time (us)" "SYR2;d;lower;2,5" | csvnorm --columns source,line,function,type,uplo,time_us,status'

# Tables that were saved apart may order and spell their columns differently.
prints 'kernel,time a,1 b,2 c,3' 'printf "%s\n" kernel,time a,1 time,kernel 2,b Kernel,Time c,3 | csvnorm | xargs'
