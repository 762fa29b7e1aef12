# shellcheck shell=bash
# Bash completion for the flopkit tools. Options and their choices come from --help, so they are
# never out of date; anything else completes as a file name.
_flopkit() {
    local tool=$1 word=$2 option=$3 words=
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    if [[ $word == -* ]]; then
        words=$("$tool" --help 2>/dev/null | sed -En 's/^ {2,6}(-., )?(--[a-z0-9-]+).*/\2/p')
    elif [[ $option =~ ^--?[a-zA-Z][a-z0-9-]*$ ]]; then
        words=$("$tool" --help 2>/dev/null |
            sed -En "/^ {2,6}(-., )?${option}[ ,]/s/.* (([a-zA-Z0-9_]+\|)+[a-zA-Z0-9_]+).*/\1/p")
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words//|/ }" -- "$word")
}

complete -o default -F _flopkit loopfilt csvnorm flopsum svgtrace kbench
