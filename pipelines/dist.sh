#!/usr/bin/env bash
# dist.sh NAME.tar.gz: packs the sources under the folder NAME. Run in the checkout.
set -euo pipefail

tarball=$1
name=${tarball##*/}
name=${name%.tar.gz}

sources() {
    if [[ -e .git ]]; then
        git ls-files -z
    else
        find . -path ./build -prune -o -name __pycache__ -prune -o ! -type d -printf '%P\0'
    fi
}

mkdir -p "${tarball%/*}"
sources | LC_ALL=C sort -z |
    tar -c --null -T - --owner=0 --group=0 --numeric-owner --transform "s,^,$name/,S" |
    gzip -9n >"$tarball.part"
mv "$tarball.part" "$tarball"
echo "wrote $tarball"
