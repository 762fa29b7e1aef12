# shellcheck shell=bash
# The guide and the README as written, in a folder that looks like the checkout.
# shellcheck source=tests/cli/common/examples.bash
source "$ROOT/tests/cli/common/examples.bash"
ln -s "$ROOT"/{GNUmakefile,lib,tools,kernels,pipelines,tests,build} .
if perf record -q -e cpu-clock -o probe.data true &>/dev/null; then
    WITH_PERF=yes
else
    echo 'guide: perf cannot record here, so its examples are skipped'
fi
run_examples "$ROOT/docs/guide.md"
run_examples "$ROOT/README.md"
holds "((examples >= 25))"
for picture in "$ROOT"/docs/pictures/*.svg; do
    holds "grep -q '</svg>' ${picture##*/}"
done
