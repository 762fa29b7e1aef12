# shellcheck shell=bash
# shellcheck source=pipelines/completion.bash
source "$ROOT/pipelines/completion.bash"

offers() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _flopkit "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

prints --min-cov 'offers loopfilt --min-c'
prints --output 'offers flopsum --outp'
prints markdown 'offers csvnorm --format m'
prints 'csv table markdown html jsonl' 'offers csvnorm --format ='
prints html 'offers flopsum --format = h'
prints '' 'offers flopsum --baseline fix'
