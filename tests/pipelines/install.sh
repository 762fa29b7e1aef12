#!/usr/bin/env bash
# install.sh TARBALL: installs from the tarball and from a clone, deletes the sources, and uses each.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL MFLAGS
export CFLAGS=-O0 # it builds twice, and times nothing

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "check-install failed at line $LINENO" >&2' ERR
set -E

bare() {
    env -i HOME="$HOME" PATH=/usr/bin:/bin "$@"
}

# try SOURCE_FOLDER HOME_FOLDER
try() {
    local HOME=$2 tool prefix=$2/.local
    mkdir "$HOME"
    cd "$HOME"
    # shellcheck disable=SC2088 # as sh and zsh pass it
    make -s -C "$1" -j"$(nproc)" install PREFIX='~/.local' >/dev/null
    make -s -C "$1" install DESTDIR="$work/staged" PREFIX=/opt/flopkit >/dev/null
    diff -r "$prefix" "$work/staged/opt/flopkit"
    make -s -C "$1" uninstall DESTDIR="$work/staged" PREFIX=/opt/flopkit
    [[ ! $(find "$work/staged" ! -type d -o -path '*/flopkit/*/flopkit') ]]
    rm -rf "$1"

    # The README's examples on the samples, and its links.
    cp -r "$prefix/share/doc/flopkit" manual
    sed -En 's/^[$] //; /^(loopfilt|csvnorm|flopsum|svgtrace|kbench) .*fixtures\//p' manual/README.md >examples
    (($(wc -l <examples) >= 3))
    (cd manual && PATH=$prefix/bin:/usr/bin:/bin bash -eo pipefail ../examples >/dev/null)
    grep -o '](docs/[^)#]*' manual/README.md | sed 's,^](,manual/,' | xargs ls >/dev/null
    mv manual/fixtures results

    for tool in loopfilt csvnorm flopsum svgtrace kbench; do
        "$prefix/bin/$tool" --version >/dev/null
        [[ -s $prefix/share/man/man1/$tool.1 && -s $prefix/share/bash-completion/completions/$tool ]]
    done
    bare make -f "$prefix/share/flopkit/report.mk" IN=results OUT=report
    grep -q hypre_ParCSRRelaxThreads report/index.html
    grep -q -e '--accent:' report/index.html

    # The crontab line, as cron runs it, on a folder with a good sweep.
    rm -r results/* && cp "$root/fixtures/hipblas_syr2.txt" results/
    bare sh -c "$(sed -n '/^[0-9]/p' "$prefix/share/flopkit/examples/crontab" | cut -d ' ' -f 6-)" >mail 2>&1
    [[ ! -s mail && -s history/history.svg ]]
    bare make -f "$prefix/share/flopkit/archive.mk" verify ARCHIVE=archive
}

mkdir "$work/unpacked"
tar -xzf "$1" -C "$work/unpacked"
(try "$work"/unpacked/* "$work/a home")
if [[ -e $root/.git ]]; then
    git clone -q "file://$root" "$work/clone"
    (try "$work/clone" "$work/home")
fi
