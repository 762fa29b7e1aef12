# shellcheck shell=bash disable=SC2016
log() { printf '%s\n' "$@"; }
clean='name,mass_g,size
a b,1.5,1024
c,0.25,2048'

prints "$clean" 'log "Name,Mass (g),Size" "a b,1.5,1024" c,0.25,2048 | csvnorm'
prints "$clean" 'log "Timings, second try" "" "Name; Mass (g) ;Size;" "a b;1,5;1.024;" ";;;" "Name; Mass (g) ;Size;" "c;0,25;2.048;" | csvnorm'
prints "$clean" 'log "Results,," "Name,Mass (g),Size" "a b,1.5,\"1,024\"" c,0.25,2048 | csvnorm'
prints "$clean" 'log 1 2 3 "|" "Name,Mass (g),Size" "a b,1.5,1024" c,0.25,2048 "|" | csvnorm'
prints "$clean" 'log "Name,Mass (g),Size" "a b,1.5,1024" "Name,Mass (g),Size" c,0.25,2048 | cat -n | csvnorm'
prints "$clean" 'log "| Name | Mass (g) | Size |" "|---|--:|--:|" "| a b | 1.5 | 1024 |" "| c | 0.25 | 2048 |" | csvnorm'
prints "$clean" 'log "Name    Mass (g)   Size" "----    --------   ----" "a b          1.5   1024" "c           0.25   2048" | csvnorm'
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
fails 2 'unknown format: it looks like text' 'log "Dear all, here is" "the news." | csvnorm'
fails 2 'give it to csvnorm alone' 'csvnorm fixtures/bench/slate_gemm.txt plain.csv'

# Our own results come through unchanged, and a table of one's own gets all the columns.
csvnorm fixtures/bench/* >all.csv
same 'cat all.csv' 'csvnorm all.csv'
prints "results	all.csv" 'csvnorm --detect all.csv'
prints 'source,line,function,type,uplo,time_us,status
stdin,2,syr2,f64_r,L,2.5,ok' 'log "Function;Type;Uplo;Time (us)" "SYR2;d;lower;2,5" | csvnorm --columns source,line,function,type,uplo,time_us,status'

# Tables that were saved apart may order and spell their columns differently.
prints 'kernel,time a,1 b,2 c,3' 'printf "%s\n" kernel,time a,1 time,kernel 2,b Kernel,Time c,3 | csvnorm | xargs'

# A time in any unit makes results, also after --rename.
for time in 'time_s 0.0025' 'Time_(ms) 2.5' 'time_ns 25e5'; do
    prints 'function,n,threads,time_us cg,64,2,2500' "log 'function,n,threads,${time% *}' cg,64,2,${time#* } | csvnorm --columns function,n,threads,time_us | xargs"
done
prints 'function,time_us cg,2000' 'log function,time_ms cg,2 | cat -n | csvnorm --columns function,time_us | xargs'
log Command,Mean,parameter_t 'solve,0.5,4' >timed.csv
prints 'function,time_us,threads solve,500000,4' \
    'csvnorm --rename command=function --rename MEAN=time_s --rename parameter_t=threads --columns function,time_us,threads timed.csv | xargs'
prints 'results' 'csvnorm --detect --rename mean=time_s timed.csv | cut -f1'
prints 'b,a 1,2' 'csvnorm --rename a=b --rename b=a plain.csv | xargs'
prints 'block 256' 'csvnorm --rename nb=block --columns block --top 1 fixtures/bench/slate_gemm.txt | xargs'
fails 2 "no input has a column 'average'" 'csvnorm --rename average=time_s timed.csv'
fails 2 'gives two columns the name b' 'csvnorm --rename a=b plain.csv'
fails 2 'is not OLD=NEW' 'csvnorm --rename mean timed.csv'
shows 'do not apply' 'csvnorm --type d plain.csv 2>&1'

# Figures are no header, unless they count up as titles do.
fails 2 'unknown format' 'log load,8,0.25 solve,8,1.5 | csvnorm'
prints 'impl,1,2,4 a,9,5,3' 'log impl,1,2,4 a,9,5,3 | csvnorm | xargs'

# A row of words is not yet another table.
for rows in 'name,kind a,1 b,fast c,slow d,2' 'name,a,b x,1,2 y,skipped,skipped z,3,4'; do
    same "printf '%s\n' $rows" "printf '%s\n' $rows | csvnorm"
done

# Percentages and dates go by their values.
ids() { printf '%s\n' id,gain,date a,9.5%,02.01.2027 b,9.25%,28.12.2026 c,-3%,2027-01-01 d,-10%, | csvnorm --columns id "$@" | xargs; }
prints 'id d c b a' 'ids --sort gain'
prints 'id a' 'ids --where "gain>9.3"'
prints 'id a c b d' 'ids --sort -date'
