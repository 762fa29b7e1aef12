#!/usr/bin/env bash
# Outlines the whole report, and writes it as HTML, Markdown and text.
# shellcheck source=pipelines/report/step.sh
source "${0%/*}/step.sh"

cat errors sections/*.errors >all-errors
TITLE=${TITLE:-Performance report: ${IN##*/}} run_awk report/outline \
    shown inputs all-errors sections/baseline.findings findings >outline
render outline html "$OUT/index.html"
render outline markdown "$OUT/report.md"
render outline text "$OUT/report.txt"
