# shellcheck shell=bash
# The README's examples. In a console block each "$ " line must print what follows it, where "..."
# stands for any lines. In a block that starts "# Try", each line must succeed.
command='' expected=''
matches() {
    local output
    output=$(eval "$command") && echo "$output" || return
    expected=${expected%$'\n'}
    [[ $output == "${expected%%$'\n'...*}"* && $output == *"${expected##*...$'\n'}" ]] ||
        [[ $expected == *... && $output == "${expected%$'\n'...}"* ]]
}
finish_example() {
    [[ -z $command ]] || holds "matches # $command"
    command='' expected=''
}
examples=0 block=''
while IFS= read -r line; do
    case $block:$line in
    :'```console') block=console ;;
    :'# Try'*) block=try ;;
    *:'```') finish_example; block='' ;;
    console:'$ '*) finish_example; command=${line#'$ '}; ((++examples)) ;;
    console:*) expected+=$line$'\n' ;;
    try:*) holds "$line"; ((++examples)) ;;
    esac
done <"$ROOT/README.md"
holds "((examples >= 6))"

# Every link in the docs leads somewhere, and each man page has all of its tool's options.
for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
    while read -r link; do
        holds "test -e '${page%/*}/$link'"
    done < <(grep -o '](\([^)#:]\+\)[)#]' "$page" | sed 's/^](//; s/.$//' | sort -u)
done
undocumented() {
    local manual option
    manual=$(sed 's/\\-/-/g' "$ROOT/tools/$1/$1.1")
    for option in $("$1" --help | grep -o '^ \+\(-., \)\?--[a-zA-Z_-]*' | grep -o -- '--.*'); do
        [[ $manual == *"$option"* ]] || echo "$option"
    done
}
for tool in loopfilt csvnorm flopsum svgtrace kbench; do
    prints '' "undocumented $tool"
done
