# Shared by the plug-in's tests, which tests/cli/run.sh runs.

# once OPTION...: kbench with one timed call, under $SANITIZER if that is set.
once() {
    local wrapper=()
    [[ -z ${SANITIZER:-} ]] ||
        wrapper=("$SANITIZER" --tool "$SANITIZER_TOOL" --error-exitcode 3 --log-file sanitizer.log)
    # The plug-in checks its own calls, and the libraries make some that are meant to fail.
    [[ ${SANITIZER_TOOL:-} != memcheck ]] || wrapper+=(--report-api-errors no)
    "${wrapper[@]}" kbench --samples 1 -i 1 -j 0 --threads 1 "$@" && return
    local status=$?
    [[ ! -e sanitizer.log ]] || cat sanitizer.log >&2
    return "$status"
}

# right OPTION...: how many cases kbench found right, in both precisions. It fails if any is wrong.
right() {
    once -r f32_r,f64_r --columns status --format csv "$@" | grep -cx ok
}

# sparse ROWS COLUMNS 'LENGTH' 'COLUMN': a Matrix Market file. The two awk expressions give the
# entries in row r, and the column of its entry e; all count from 0, and columns wrap around.
sparse() {
    awk -v rows="$1" -v columns="$2" "BEGIN {
        for (r = 0; r < rows; r++)
            for (e = 0; e < ($3); e++)
                line[++count] = r + 1 \" \" ($4) % columns + 1 \" \" sin(count)
        print \"%%MatrixMarket matrix coordinate real general\"
        print rows, columns, count + 0
        for (i = 1; i <= count; i++)
            print line[i]
    }"
}
