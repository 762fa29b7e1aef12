# shellcheck shell=bash
# What the scripts of a report start with. They run in OUT, and keep their own files in $S.
# shellcheck source=pipelines/common.sh
source "${BASH_SOURCE[0]%/*}/../common.sh"

program=report
S=.flopkit/report
# Steps run side by side, so a waiting thread should not spin.
export OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive}

rules() {
    "${FLOPKIT_MAKE:-make}" -rRs --no-print-directory -f "$PIPELINES/report.mk" REPORT_STATE=$S "$@"
}

# store FILE TEXT: writes the file, and succeeds, only if it holds something else.
store() {
    local held=none
    [[ ! -f $1 ]] || IFS= read -r -d '' held <"$1" || true
    [[ $held != "$2"$'\n' ]] || return 1
    printf '%s\n' "$2" >"$1" || die "cannot write in $OUT"
}

# quote NAME: makes that variable's text one word for sh.
quote() {
    local quote="'\\''"
    printf -v "$1" "'%s'" "${!1//\'/"$quote"}"
}
