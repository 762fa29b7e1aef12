# shellcheck shell=bash
# --page join. The other jobs are tested through make report.
flopsum --outline cp2k.outline fixtures/cp2k/water_2023.out >direct.txt
svgtrace -o trace.svg fixtures/traces/events.csv
printf '%s\n' '<b>.log is empty.' 'c.log is cut off.' >logs.faults

same 'cat direct.txt' 'flopsum --page join cp2k.outline trace.svg absent.outline'
prints '# Last night

- &lt;b\>.log is empty.
- c.log is cut off.' 'flopsum --page join --title "Last night" --format markdown logs.faults'
shows '&lt;b&gt;.log is empty.' 'flopsum --page join --format html logs.faults trace.svg | tee page.html'
prints 1 'grep -c "^<svg " page.html'
fails 2 "no line of a report's manifest" 'flopsum --page report logs.faults'
