# shellcheck shell=bash
# The examples in the README and on the page of loops. `make check-guide` runs those that need perf.
# shellcheck source=tests/cli/common/examples.bash
source "$ROOT/tests/cli/common/examples.bash"
run_examples "$ROOT/README.md"
run_examples "$ROOT/docs/loopfilt.md"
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
