# shellcheck shell=bash disable=SC2016
# make profile, with a stand-in for perf: the machine may forbid the real one.
profile() { PATH=$ROOT/tests/profile/stand-in:$PATH make -s -f "$ROOT/pipelines/profile.mk" "$@"; }
build() { cc -g -Wl,--build-id "$@" "$ROOT/tests/profile/kernels.c" -lm -o 'my app'; }
pick() { loopfilt --format csv --columns "$@" | sed 1d | xargs; }
build -O1
"$ROOT/tests/profile/stand-in/perf" invent 'my app' "$(uname -m)" >one.data
cp one.data two.data
export FLOPKIT_BIN=$BIN RECORDING=$PWD/one.data

holds 'profile DATA=one.data OUT=prof'
prints 'my app,kernels.c,1' 'pick module,file,stride_indirect --function gather_1 --level single prof/loops.csv'
same 'cat prof/loops.csv' 'loopfilt prof/samples.txt.gz'
prints '600 600' 'stat -c %a prof/{loops.csv,samples.txt.gz} | xargs'
prints 2 'profile DATA="*.data" OUT=nodes && pick threads --top 1 nodes/loops.csv'

# Reports and archives take the samples, and not the same profile again as a table.
holds 'make -s -f "$ROOT/pipelines/report.mk" IN=prof OUT=report && grep -q samples.txt.gz report/index.html'
holds '! grep -q "loops\.csv" report/index.html'
prints 1 'make -s -f "$ROOT/pipelines/archive.mk" archive IN=prof ARCHIVE=kept >&2 && zcat kept/runs/* | cut -f 7 | grep -cx loops'

# The command gets its text, input and environment as typed, and none of them is kept.
greet() { echo "hello $1"; }
export -f greet
prints 'hello $x mine C.UTF-8 piped' \
    'echo piped | DATA=mine LC_ALL=C.UTF-8 profile OUT=run RUN='\''greet "\$x $DATA $LC_ALL $(cat)"'\'
holds 'TOKEN=hunter2 profile OUT=run RUN="true hunter2" && ! zcat -f run/*.* | grep -e hunter2 -e "$PWD/" -e "$HOSTNAME "'
prints '' 'find run -name "*.data"'

fails 2 'set RUN to a command, or else DATA' 'profile OUT=bad'
fails 2 'set RUN to a command, or else DATA' 'profile RUN=true DATA=one.data OUT=bad'
fails 2 'there is no three.data' 'profile DATA="one.data three.data" OUT=bad'
fails 2 'perf_event_paranoid at 2 or less' 'RECORDING= profile RUN=true OUT=bad'
fails 2 'the command failed with status 3' 'profile RUN="exit 3" OUT=run'
holds 'test -s run/loops.csv && profile DATA=run/.flopkit/profile/perf.data OUT=run'
fails 2 'perf cannot read junk' 'echo junk >junk && profile DATA=junk OUT=bad'
fails 2 'does not sample time' 'sed s/cpu-clock/page-faults/ one.data >faults && profile DATA=faults OUT=bad'
fails 2 'no samples' 'grep -v "^script.*cpu-clock" one.data >idle && profile DATA=idle OUT=bad'
fails 2 'was not written by make profile' 'mkdir taken && echo mine >taken/loops.csv && profile DATA=one.data OUT=taken'
shows 'perf lost 70 samples' \
    '{ cat one.data; echo "script 7/7 9.0: PERF_RECORD_LOST lost 70"; } >lossy && profile DATA=lossy OUT=bad 2>&1'
mkdir bare
ln -s "$(command -v bash)" "$(command -v make)" bare/
fails 2 'cannot find perf' 'PATH=$PWD/bare make -s -f "$ROOT/pipelines/profile.mk" RUN=true OUT=bad'

# Stripping keeps the build's id and its loops. Another build must not be read as the old one.
prints 'Single,,1' 'strip "my app" && touch -r one.data "my app" && profile DATA=one.data OUT=prof &&
    pick level,file,stride_indirect --function gather_1 --level single prof/loops.csv'
fails 2 'my app has changed or gone' 'build -O2 && touch -r one.data "my app" && profile DATA=one.data OUT=prof'
prints ',100.0000' 'pick loop_id,coverage_pct prof/loops.csv'
fails 2 'my app has changed or gone' 'rm "my app" && profile DATA=one.data OUT=prof'
