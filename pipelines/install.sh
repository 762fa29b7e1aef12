#!/usr/bin/env bash
# install.sh install|uninstall BIN_DIR TOOL...: run in the checkout, with PREFIX and DESTDIR in the
# environment.
set -euo pipefail
shopt -s nullglob

action=$1 bin=$2
shift 2
prefix=${PREFIX:-/usr/local}
# sh and zsh leave the ~ of PREFIX=~/.local alone.
[[ $prefix/ != \~/* ]] || prefix=$HOME${prefix:1}
root=${DESTDIR:-}$prefix

# place MODE SOURCE TARGET
place() {
    if [[ $action == install ]]; then
        install -D -m "$1" -- "$2" "$root/$3"
    else
        rm -f -- "$root/$3"
    fi
}

umask 022
for tool in "$@"; do
    place 755 "$bin/$tool" "bin/$tool"
    place 644 "tools/$tool/$tool.1" "share/man/man1/$tool.1"
    place 644 pipelines/completion.bash "share/bash-completion/completions/$tool"
done
plugin=lib/flopkit/kbench-cuda.so # only `make cuda` builds it
if [[ $action == uninstall || -f $bin/../$plugin ]]; then
    place 755 "$bin/../$plugin" "$plugin"
fi
for file in pipelines/{report.mk,archive.mk,profile.mk,common.sh,*.awk,*/*}; do
    place 644 "$file" "share/flopkit/${file#pipelines/}"
done
# As they lie in the checkout, so that the manual's links and examples work there.
find README.md CHANGELOG.md docs fixtures -type f | while IFS= read -r file; do
    place 644 "$file" "share/doc/flopkit/$file"
done

if [[ $action == install ]]; then
    echo "installed in $root; start with share/doc/flopkit/README.md"
    [[ ${DESTDIR:-} || :$PATH: == *:"$prefix/bin":* ]] || echo "add $prefix/bin to PATH"
else
    for folder in "$root"/{share,share/doc,lib}/flopkit; do
        [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
fi
