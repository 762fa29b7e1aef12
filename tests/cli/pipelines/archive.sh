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
shows $'tags\trocm=6.2 note=$(touch${IFS}ran)' 'zcat "$(entry_of store in/a.log)/about.tsv.gz"'
shows $'error\tcsvnorm: cut.gz: the gzip stream is cut off' 'zcat "$(entry_of store in/cut.gz)/about.tsv.gz"'
holds 'cd "$(entry_of store in/a.log)" && sha256sum -c SHA256SUMS'
prints 700 'stat -c %a "$(entry_of store in/notes)"'
prints '19 entries and 1 record are whole' 'archive verify ARCHIVE=store'

# A file that ends abruptly may still be growing. Once it has settled it is an error, once.
touch -d '2 hours ago' in/cut.gz
fails 2 'cut.gz is stored, but cannot be read: csvnorm: cut.gz: the gzip stream is cut off' 'archive IN=in ARCHIVE=store'
mkdir typo && { syr2_log 64:1 && echo 'syr2,f64_r,L,64,1,1,1,64,fast, 1, 1,'; } >typo/log
fails 2 'log is stored, but cannot be read: csvnorm: log:3:' 'archive IN=typo ARCHIVE=typos'
prints 1 'archive IN=typo ARCHIVE=typos 2>&1 && entry_count typos'

mkdir packed && tar cf packed/all.tar typo && touch -d '2 hours ago' packed/all.tar
prints '' 'archive IN=packed ARCHIVE=tars 2>&1'
# What make profile keeps is a profile.
mkdir kept && gzip <fixtures/profile/samples.txt >kept/samples.gz
prints $'loops\tok' 'archive IN=kept ARCHIVE=profiles && zcat profiles/runs/* | grep samples.gz | cut -f 7,8'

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

# The order of runs decides, whatever the files' times. Renamed files come back once, deleted ones too.
mkdir -p moves/{live,staged} && echo 2 >moves/staged/x && echo 1 >moves/live/x && echo 3 | tee moves/{job,spent} >/dev/null
touch -d '1 year ago' moves/staged/x && ln -s live moves/current && archive IN=moves ARCHIVE=moved
mv moves/live moves/retired && mv moves/staged moves/live && ln -sfn retired moves/current
rm moves/job && mkdir moves/job && echo 4 >moves/job/out && mv moves/spent .
prints 'Only in m1: spent' 'archive IN=moves ARCHIVE=moved && archive restore ARCHIVE=moved OUT=m1 >/dev/null &&
    ! diff -r --no-dereference moves m1'
rm -r moves/job && echo 5 >moves/job
shows 'something else has since taken the place of job/out' 'archive archive restore IN=moves ARCHIVE=moved OUT=m2 2>&1'
prints 5 'archive restore ARCHIVE=moved OUT=m2 >/dev/null && cat m2/job'
mkdir m3 elsewhere && ln -s ../elsewhere m3/live
fails 2 'm3/live is in its way' 'archive restore ARCHIVE=moved OUT=m3'
prints '' 'ls elsewhere'
for node in east west; do echo $node >moves/job && archive IN=moves ARCHIVE=nodes TAGS=machine=$node; done
prints $'east\nwest' 'archive restore ARCHIVE=nodes OUT=m4 >/dev/null && cat m4/machine={east,west}/job'

# A file that grows costs its new bytes, and outlives the pruning of its early nights.
mkdir grows
for ago in 90 80 70 0; do
    head -c 30000 /dev/urandom >>grows/log && archive IN=grows ARCHIVE=tails DATE="$ago days ago"
    [[ $ago != 80 ]] || mv grows/log grows/log.1
    [[ $ago == 90 ]] || mv grows/log{.1,} 2>/dev/null
done
holds '(($(cat tails/entries/*/* | wc -c) < 125000))'
shows 'deleted: 3' 'archive prune ARCHIVE=tails KEEP=30d'
holds 'archive verify restore ARCHIVE=tails OUT=t1 && cmp grows/log t1/log'
# The documented way to read an entry without flopkit.
eval "$(sed -n '/^entry() {/p' "$ROOT/docs/archive.md")"
same 'sha256sum <grows/log' 'sum=$(entry_of tails grows/log) && cd tails/entries && entry "${sum##*/}" | sha256sum'
cp -r tails torn && flip torn/entries/*/raw.gz 100
fails 2 "$(entry_of . grows/log | cut -c 3-) continues entries/" 'archive verify ARCHIVE=torn'
# A large one is gzipped in pieces.
seq 1500000 >grows/log && archive IN=grows ARCHIVE=tails && seq 1200000 >>grows/log
holds 'archive archive restore IN=grows ARCHIVE=tails OUT=t2 && cmp grows/log t2/log && ls "$(entry_of tails grows/log)/tail.gz"'

# Pruning.
fails 2 'set KEEP' 'KEEP=1d archive prune ARCHIVE=old'
for keep in 6m 6M 1y 0 12h; do fails 2 180d "archive prune ARCHIVE=old KEEP=$keep"; done
echo two >versions/recent && touch -d '3 years ago' versions/recent && DATE=2001-01-01 archive IN=versions ARCHIVE=old
shows "would delete 2026-01-04T00:00:00Z $PWD/versions/file" 'archive -n prune ARCHIVE=old KEEP=30d'
prints 3 'entry_count old'
shows "deleted 2026-01-04T00:00:00Z $PWD/versions/file" 'archive prune ARCHIVE=old KEEP=30d'
shows '1 entry and 6 records are whole' 'archive IN=versions ARCHIVE=old && QUOTING_STYLE=c archive verify ARCHIVE=old'
prints recent 'archive restore ARCHIVE=old OUT=v6 >/dev/null && ls v6'
for record in old/runs/*-0000000[15].tsv.gz; do
    mv "$record" held
    fails 2 "${record#old/} is damaged or missing" 'archive verify ARCHIVE=old'
    mv held "$record"
done

# Damage. Byte 4 is in gzip's header, which its own CRC does not cover.
entry=$(entry_of store in/a.log)
for file in "$entry"/* store/runs/*; do
    flip "$file" 4
    fails 2 "${file#store/}" 'archive verify ARCHIVE=store'
    flip "$file" 4
done
flip "$entry/about.tsv.gz" 40
fails 2 'Z can still be restored' 'archive verify ARCHIVE=store'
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
prints thesis 'cp -a home/tmp/thesis typos/tmp/ && mkdir typos/tmp/.flopkit-archive.far.12.abcdEFGH &&
    touch -d "8 days ago" typos/tmp/.flopkit-* && archive IN=typo ARCHIVE=typos && ls -A typos/tmp'
fails 2 'lies in the future' 'archive IN=in ARCHIVE=store DATE="next year"'
fails 2 'Error 2' 'archive IN=in ARCHIVE=in/a.log/store'
fails 2 "the archive's own folders" 'archive history ARCHIVE=store OUT=store/entries'
fails 2 'write KEY=VALUE' 'archive IN=in ARCHIVE=store TAGS=nightly'
fails 2 'is not an archive' 'archive verify ARCHIVE=in'
echo 'flopkit archive, format 3' >old/flopkit-archive
fails 2 'needs a newer flopkit' 'archive IN=in ARCHIVE=old'
odd='versions/$(shell touch ran) `touch ran` #:'\'
shows '2 entries' 'archive IN=versions ARCHIVE="$odd" && archive archive verify IN=versions ARCHIVE="$odd"'
prints '' 'find . -name ran'
