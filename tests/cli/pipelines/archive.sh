# shellcheck shell=bash disable=SC2016,SC2034
# shellcheck source=tests/pipelines/helpers.sh
source "$ROOT/tests/pipelines/helpers.sh"

mkdir -p in/sub
syr2_log 1024:10 2048:40 >in/a.log
gzip <fixtures/maqao_amg_loops.txt >in/sub/loops.gz
head -c 3000 in/sub/loops.gz >in/cut.gz
echo 'private notes' >in/notes && chmod 600 in/notes
touch in/empty
for i in "${!AWKWARD_NAMES[@]}"; do syr2_log "$((100 + i)):5" >"in/${AWKWARD_NAMES[i]}"; done
facts() { (cd "$1" && find . -type f -printf '%p %m %s %T@\n' | sort); }
facts in >before

# Storing, in cron's bare environment.
prints '' 'env -i PATH=/usr/bin:/bin FLOPKIT_BIN="$BIN" make -f "$ROOT/pipelines/archive.mk" \
    IN=in ARCHIVE=store TAGS="rocm=6.2 note=\$(touch\${IFS}ran)" 2>&1'
prints 19 'entry_count store'
prints '' 'find . -name ran; ls store/tmp'
same 'cat before' 'facts in'
same 'cat in/a.log' 'zcat "$(entry_of store in/a.log)/raw.gz"'
same 'cd in && csvnorm a.log' 'zcat "$(entry_of store in/a.log)/table.csv.gz"'
shows $'tags\trocm=6.2 note=$(touch${IFS}ran)' 'zcat "$(entry_of store in/a.log)/about.tsv.gz"'
shows $'error\tcut.gz: the gzip stream is cut off' 'zcat "$(entry_of store in/cut.gz)/about.tsv.gz"'
holds 'cd "$(entry_of store in/a.log)" && sha256sum -c SHA256SUMS'
prints 700 'stat -c %a "$(entry_of store in/notes)"'
prints '19 entries and 1 record are whole' 'archive verify ARCHIVE=store'

# A file that ends abruptly may still be growing. Once it has settled it is an error, once.
touch -d '2 hours ago' in/cut.gz
fails 2 'cut.gz is stored, but cannot be read: cut.gz: the gzip stream is cut off' 'archive IN=in ARCHIVE=store'
mkdir typo && { syr2_log 64:1 && echo 'syr2,f64_r,L,64,1,1,1,64,fast, 1, 1,'; } >typo/log
fails 2 'log is stored, but cannot be read: csvnorm: log:3:' 'archive IN=typo ARCHIVE=typos'
prints 1 'archive IN=typo ARCHIVE=typos 2>&1 && entry_count typos'

# Nothing is stored twice.
same 'facts store' 'archive IN=in ARCHIVE=store && facts store'
ln in/a.log in/copy.log
prints 19 'archive IN=in ARCHIVE=store && entry_count store'

# Restoring.
holds 'archive restore ARCHIVE=store OUT=back && diff -r in back'
same 'facts in' 'facts back'
echo mine >back/a.log
fails 2 'a.log exists and differs' 'archive restore ARCHIVE=store OUT=back'
prints mine 'cat back/a.log'

mkdir versions
day=0
for text in one two one three; do
    echo $text >versions/file
    archive IN=versions ARCHIVE=old DATE=2026-01-0$((++day))
done
prints 3 'entry_count old'
prints three 'archive restore ARCHIVE=old OUT=v4 >/dev/null && cat v4/file'
prints one 'archive restore ARCHIVE=old OUT=v3 DATE=2026-01-03 >/dev/null && cat v3/file'
# A run that died before its record still gives its files back.
cp -r old unrecorded && rm -rf unrecorded/runs
prints three 'archive restore ARCHIVE=unrecorded OUT=v5 >/dev/null && cat v5/file'

# Pruning.
fails 2 'set KEEP' 'archive prune ARCHIVE=old'
echo two >versions/recent && archive IN=versions ARCHIVE=old
shows 'deleted: 2' 'archive prune ARCHIVE=old KEEP=30d'
shows '1 entry and 6 records are whole' 'archive IN=versions ARCHIVE=old && archive verify ARCHIVE=old'

# Damage. Byte 4 is in gzip's header, which its own CRC does not cover.
entry=$(entry_of store in/a.log)
for file in "$entry"/* store/runs/*; do
    flip "$file" 4
    fails 2 "${file#store/}" 'archive verify ARCHIVE=store'
    flip "$file" 4
done
flip "$entry/table.csv.gz" 40
fails 2 'Z can still be restored' 'archive verify ARCHIVE=store'
cp -r store tableless && touch in/a.log && echo more >in/more
fails 2 'a stored table is damaged' 'archive IN=in ARCHIVE=tableless'
prints 1 'zcat tableless/runs/* | cut -f6 | grep -cx more && rm in/more'
flip "$entry/raw.gz" 40
fails 2 'Z cannot be restored' 'archive verify ARCHIVE=store'
prints $'a.log\ncopy.log' '! archive verify ARCHIVE=store 2>said && grep raw.gz said | grep -Eo "[a-z]+\.log"'
fails 2 'a.log was not restored' 'archive restore ARCHIVE=store OUT=partly'
holds '[[ ! -e partly/a.log && -f partly/notes ]]'
rm -rf "$entry"
fails 2 "${entry#store/} is missing" 'archive verify ARCHIVE=store'
shows '19 entries' 'archive IN=in ARCHIVE=store && archive verify ARCHIVE=store'
# A damaged record holds up neither storing nor restoring.
cp -r store hurt && flip "$(find hurt/runs -type f -size +1 | head -n 1)" 200 && echo late >in/late
fails 2 "no readable record names $(realpath in)/notes of" 'archive verify ARCHIVE=hurt'
fails 2 'tsv.gz is damaged' 'archive IN=in ARCHIVE=hurt'
fails 2 'tsv.gz is damaged' 'archive restore ARCHIVE=hurt OUT=saved'
holds 'diff -r in saved'

# Another archive under IN is skipped, but not a folder with a file that only bears the name.
mkdir outer && cp -r old outer/ && echo 'a script' >outer/flopkit-archive
prints 1 'archive IN=outer ARCHIVE=second && entry_count second'

# Of a report's folders, only what the report wrote is skipped.
mkdir both && cp in/a.log both/ && report IN=both OUT=both >/dev/null && echo mine >both/tables/run-2.csv
prints 2 'archive IN=both ARCHIVE=both/store && entry_count both/store'

# Settings.
fails 2 'set IN to' 'archive ARCHIVE=store'
fails 2 'is not a folder' 'archive IN=absent ARCHIVE=store'
fails 2 'holds other files' 'archive IN=versions ARCHIVE=back'
mkdir -p home/tmp/thesis && touch -d '30 days ago' home/tmp/thesis
fails 2 'holds other files' 'archive IN=versions ARCHIVE=home'
prints thesis 'cp -a home/tmp/thesis typos/tmp/ && mkdir typos/tmp/far.12.abcdEFGH &&
    touch -d "8 days ago" typos/tmp/far.* && archive IN=typo ARCHIVE=typos && ls typos/tmp'
fails 2 'lies in the future' 'archive IN=in ARCHIVE=store DATE="next year"'
fails 2 'Error 2' 'archive IN=in ARCHIVE=in/a.log/store'
fails 2 "the archive's own folders" 'archive history ARCHIVE=store OUT=store/entries'
fails 2 'write KEY=VALUE' 'archive IN=in ARCHIVE=store TAGS=nightly'
fails 2 'is not an archive' 'archive verify ARCHIVE=in'
echo 'flopkit archive, format 2' >old/flopkit-archive
fails 2 'needs a newer flopkit' 'archive IN=in ARCHIVE=old'
odd='versions/$(shell touch ran) `touch ran` #:'\'
shows '2 entries' 'archive IN=versions ARCHIVE="$odd" && archive archive verify IN=versions ARCHIVE="$odd"'
prints '' 'find . -name ran'
