# shellcheck shell=bash
# For the pipelines' tests, which tests/cli/run.sh runs.
export FLOPKIT_BIN=$BIN

report() {
    make -f "$ROOT/pipelines/report.mk" "$@"
}

archive() {
    make -f "$ROOT/pipelines/archive.mk" "$@"
}

# syr2_log N:MICROSECONDS...: a hipblas-bench log whose rates agree with its times.
syr2_log() {
    printf '%s\n' "$@" | awk -F : '{
        print "function,a_type,uplo,N,alpha,incx,incy,lda,hipblas-Gflops,hipblas-GB/s,hipblas-us,"
        printf "syr2,f64_r,L,%d,1,1,1,%d,%.6g, %.6g, %s,\n", $1, $1,
            (2 * ($1 + 1) * $1 + 2 * $1) / $2 / 1000, 8 * ($1 * ($1 + 1) + 2 * $1) / $2 / 1000, $2
    }'
}

# A trace in which the lane "copy" is busy a tenth of the time.
idle_trace() {
    printf '%s\n' lane,name,start_us,end_us compute,dgemm,0,1000 copy,memcpy,0,100
}

# mixed_folder FOLDER COUNT: that many copies of the fixtures, in turn, no two alike in name.
mixed_folder() {
    local i files name
    mapfile -t files < <(find "$ROOT/fixtures" -type f ! -name '*.md' ! -path '*/shared/*' \
        ! -path '*/RESULTS/*' | LC_ALL=C sort)
    for ((i = 0; i * ${#files[@]} < $2; i++)); do
        mkdir -p "$1/run$i"
        for name in "${files[@]:0:$2 - i * ${#files[@]}}"; do
            cp "$name" "$1/run$i/$i-${name##*/}"
        done
    done
}

entry_count() {
    find "$1/entries" -mindepth 1 -maxdepth 1 | wc -l
}

# entry_of ARCHIVE FILE
entry_of() {
    echo "$1/entries/$(sha256sum <"$2" | cut -c1-64)"
}

# flip FILE OFFSET: inverts one bit.
flip() {
    local byte
    byte=$(od -An -tu1 -j "$2" -N1 "$1")
    chmod u+w "$1"
    printf '%b' "\\$(printf %03o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# Names that would do harm as shell or make code. Any that ran would leave a file called "ran".
# shellcheck disable=SC2016,SC2034
AWKWARD_NAMES=('two words.log' "it's \"quoted\".log" '$(touch ran)`touch ran`.log' '$(shell touch ran)'
    '#1:a;b%c=d*.log' '-rf' '-' 'résumé 結果.log' $'line\nend\ttab.log' $'back\\nslash\\' '<img src=x>&.log'
    $'not utf-8 \xff' '@' ' ')

# The tests' own folder is private, and so is all in it. This goes to one that anyone can enter.
enter_open_folder() {
    cd "$(TMPDIR=/tmp mktemp -d)" && chmod 755 . && umask 022 || exit
    # shellcheck disable=SC2064 # the folder of now
    trap "chmod -R u+rwX ${PWD@Q}; rm -rf ${PWD@Q}" EXIT
}

# readable_by u|g|o PATH...: prints all that the owner, the group or others can read there.
readable_by() {
    find "${@:2}" -type d ! -perm "-$1=x" -prune -o -type f -perm "-$1=r" -exec zcat -f {} +
}
