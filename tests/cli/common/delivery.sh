# shellcheck shell=bash
# However a fixture's bytes arrive, the result is the same.
for tool in loopfilt csvnorm flopsum svgtrace; do
    mapfile -t known < <(find fixtures/ -type f -exec "$tool" --detect {} + | cut -f2 | sort)
    holds "((${#known[@]} > 0))"
    for file in "${known[@]}"; do
        "$tool" <"$file" >expected 2>/dev/null || continue
        holds "gzip <$file | $tool | cmp - expected"
        holds "dd if=$file bs=1 status=none | $tool | cmp - expected"
        holds "sed 's/\$/\r/' $file | $tool | cmp - expected"
        fails 2 'No space left' "$tool $file >/dev/full"
    done
done
holds 'gzip <fixtures/hipblas_syr2.txt | dd bs=1 status=none | csvnorm | grep -c syr2 | grep -x 20'
