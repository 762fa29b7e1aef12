# shellcheck shell=bash disable=SC2016
# The samples and disassembly that make profile keeps.
x86=fixtures/profile/samples.txt arm=fixtures/profile/samples_arm.txt
pick() { loopfilt --format csv --columns "$@" | sed 1d | xargs; }
edited() { sed "$1" $x86; }
# code INSTRUCTION...: a function with one instruction at each address from 1, and samples on each.
code() {
    local i
    printf '%s\n' 'flopkit samples 1' 'machine x86_64 512' 'thread 1/1/1 0 1 0.001' 'code a 0' 'function 1 99'
    for ((i = 1; i <= $#; i++)); do printf '%s\n' "$i: ${!i}" "sample 1/1/1 a $i 1000 f"; done
    echo end
}
loops() { code "${@:2}" | pick "$1" --where 'loop_id!=' --sort addresses; }

shows samples "loopfilt --detect $x86"
prints 100 "loopfilt $x86 | flopsum --total --format csv --columns coverage_pct | sed '1d; s/\.0*$//'"
prints 'Innermost,25.0000,25.0000,11,12 Innermost,5.0000,5.0000,11,12 Outermost,2.0000,32.0000,10,12' \
    "pick level,coverage_pct,incl_coverage_pct,line_first,line_last --function scale $x86"
prints 'app.c:11-12,vector,100.00,100.00,1.00 app.c:11-12,remainder,0.00,25.00,4.00' \
    "pick source_loop,part,vec_ratio_pct,vec_len_use_pct,speedup_full_vec --level innermost $x86"
prints 'Single,sum.h,5,app.c:31,1,25.0000 ,,,,,5.5000' \
    "pick level,file,line_first,inlined_at,stride_indirect,coverage_pct --function gather $x86"
prints 'libgomp.so.1,,37.5000' "pick module,loop_id,coverage_pct --top 1 $x86"
prints 'Single,,1' "edited 's/\t.*/\t??:0/' | pick level,file,stride_indirect --function gather --top 1"
prints 'scale,32.0000 gather,30.5000' "edited 's/x86_64/riscv64/; /^ /d' | pick function,coverage_pct --module app"
prints 'sve,100.00,100.00,1 neon,100.00,50.00,0 scalar,0.00,12.50,0' \
    "pick function,vec_ratio_pct,vec_len_use_pct,stride_indirect $arm"

# Threads: two at once, one after the other, on two nodes, and beside a launcher.
times() { pick time_s,max_thread_time_s,threads,processes,speedup_balance --function scale --top 1; }
prints '0.250000,0.300000,2,1,1.20' "times <$x86"
prints '0.500000,0.500000,1,1,1.00' "edited 's,7/8 0 1,7/8 2 3,' | times"
prints '0.250000,0.300000,2,2,1.20' "edited 's,1/7/8 0 1,1/7/8 2 3,; s,1/7/8,2/7/7,' | times"
prints 2 "edited 's,^busy.*,&\nthread 1/5/5 0 1 0.001\nsample 1/5/5 1 108 20 scale,' | pick threads --function scale --top 1"
short_runs() { for i in {11..30}; do printf '%s\\n' "thread 1/$i/$i $i $i.5 0.001" "sample 1/$i/$i 1 300 50 tidy"; done; }
prints '1.000000,1' 'edited "s,^busy.*,$(short_runs)," | pick max_thread_time_s,threads --function tidy'
shows 'serial' "loopfilt $x86 | flopsum"

# A jump back that closes no loop, a loop with two entries, one with two ways round, and a switch.
prints '' "loops level 'jne 4' nop ret nop 'jmp 2'"
prints '' "loops level 'jne 3' ret 'call 90 <abort@plt>' 'jmp 1'"
prints 'Single,0x2-0x5' "loops level,addresses 'jne 3' 'inc rax' 'inc rbx' 'jne 2' ret"
prints 'Single,0x1-0x5' "loops level,addresses 'inc rax' 'jne 1' 'inc rbx' 'jne 1' ret"
prints 'Single,0x1-0x7' "loops level,addresses 'je 7' 'jmp rax' 'inc rax' 'jmp 1' 'inc rbx' 'jmp 1' ret"
prints '100.00,100.00,1' "loops vec_ratio_pct,vec_len_use_pct,stride_indirect 'vmovdqu64 zmm1,ZMMWORD PTR [rdi+rax*8]' \
    'vgatherqpd zmm0{k1},QWORD PTR [rsi+zmm1*8]' 'add rax,0x8' 'jne 1' ret"
# A loop that spins has nothing to vectorise.
prints 'Single,' "loops level,speedup_full_vec pause 'cmp DWORD PTR [rdi],eax' 'jne 1' ret"

same "loopfilt <$x86" "edited 's/$/\r/; 3s/^/\n/' | gzip | loopfilt"
shows 'perf lost 500 samples (20.0%)' "edited 's/^busy.*/lost 500/' | loopfilt 2>&1"
shows 'with 100 samples, a share may be 10 points off' "edited '/^sample/{/ 120 /!d}' | loopfilt 2>&1"
shows 'app has changed or gone' "edited 's/^busy.*/changed 1/' | loopfilt 2>&1"
fails 2 'cut off' "head -n 20 $x86 | loopfilt"
fails 2 'no samples' "edited /^sample/d | loopfilt"
fails 2 'use a newer loopfilt' "edited '1s/1/2/' | loopfilt"
fails 2 'a file of its own' "cat $x86 $x86 | loopfilt"
fails 2 'stdin:8:' "edited '8s/300/many/' | loopfilt"
fails 2 'out of place' "edited 's/^ 110c/ 1000/' | loopfilt"
