# shellcheck shell=bash
# -o FILE appears whole or not at all.
sample=fixtures/maqao_amg_loops.txt
same "loopfilt $sample" "loopfilt -o out.csv $sample && cat out.csv"
same "loopfilt $sample" "loopfilt -o out.csv.gz $sample && zcat out.csv.gz"
same "loopfilt $sample" "loopfilt -o /dev/stdout $sample | cat"

mkdir safe
echo old >safe/kept.csv
untouched() { [[ $(ls -A safe) == kept.csv && $(<safe/kept.csv) == old ]]; }
fails 2 'absent' "loopfilt -o safe/kept.csv $sample absent"
fails 2 'absent' "loopfilt -o safe/new.csv $sample absent"
fails 2 'safe/kept.csv: cannot write: File too large' "ulimit -f 1; loopfilt -o safe/kept.csv $sample"
fails 2 'no column' "flopsum --sort nothing -o safe/kept.csv out.csv"
fails 124 '' "sleep 0.6 | timeout 0.3 flopsum -o safe/kept.csv"
holds untouched
fails 2 'nowhere/out.csv: cannot write: No such file' "loopfilt -o nowhere/out.csv $sample"
fails 2 '/dev/full: cannot write: No space left' "loopfilt -o /dev/full $sample"

# A link stays a link, and a private file stays private.
chmod 600 safe/kept.csv
ln -s safe/kept.csv link.csv
prints '600 98' "loopfilt -o link.csv $sample && test -L link.csv && echo \$(stat -c %a safe/kept.csv) \$(wc -l <link.csv)"

# A closed pipe ends a tool as it ends cat: by SIGPIPE, in silence.
for _ in {1..300}; do cat out.csv; done >big.csv
prints 141 "env --default-signal=PIPE loopfilt big.csv 2>err | head -c 1 >/dev/null; echo \${PIPESTATUS[0]}\$(<err)"
