# shellcheck shell=bash
# run_examples PAGE: in a console block, each "$ " line must succeed and print what follows it, where
# "..." stands for any lines. Below "<!-- live -->" the output varies, and is not compared.
# In a block that starts "# Try", each line must succeed. It counts them in $examples.

# matches COMMAND EXPECTED
matches() {
    local output piece rest=$2$'...\n'
    output=$(eval "$1") && echo "$output" || return
    [[ -n $2 ]] || return 0
    output=$'\n'$output$'\n'
    [[ $2 == ...* || $output == $'\n'"${2%%$'...\n'*}"* ]] || return
    while [[ -n $rest ]]; do
        piece=${rest%%$'...\n'*} rest=${rest#*$'...\n'}
        [[ $output == *$'\n'"$piece"* ]] || return
        output=$'\n'${output#*$'\n'"$piece"}
    done
    [[ $2 == *$'...\n' || $output == $'\n' ]]
}

finish_example() {
    [[ -z $live ]] || expected=''
    if [[ $live == *perf* && -z ${WITH_PERF:-} ]]; then
        command=''
    fi
    [[ -z $command ]] || holds "matches \"\$command\" \"\$expected\" # $command"
    command='' expected=''
}

run_examples() {
    local line block='' live='' command='' expected=''
    while IFS= read -r line; do
        case $block:$line in
        :'<!-- live'*) live=$line ;;
        :'```console') block=console ;;
        :'# Try'*) block=try ;;
        ?*:'```') finish_example; block='' live='' ;;
        console:'$ '*) finish_example; command=${line#'$ '}; ((++examples)) ;;
        console:*) expected+=$line$'\n' ;;
        try:*) holds "$line"; ((++examples)) ;;
        esac
    done <"$1"
}
examples=0
