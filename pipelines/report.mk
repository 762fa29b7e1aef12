# make -f report.mk IN=DIR [OUT=DIR] [BASELINE=PATH] [LAUNCH='srun ...']   a report on a folder
# make -f report.mk sweep [OUT=DIR] [KBENCH='-f ...']                      rank a job's nodes
ifndef REPORT_STATE
# Settings reach the scripts unexpanded and through the environment, so none is ever run as code.
$(foreach name,IN OUT BASELINE THRESHOLD MATCH TITLE SHOW LAUNCH BATCHES KBENCH, \
    $(eval override $(name) := $$(value $(name)))$(eval export $(name)))

# The last word is no file if this file's path holds a space.
export FLOPKIT_REPORT_MK := $(or $(realpath $(lastword $(MAKEFILE_LIST))),$(MAKEFILE_LIST))
export FLOPKIT_MAKE := $(MAKE)

.PHONY: report sweep
report: ## IN=DIR OUT=DIR: a report on a folder; with no IN, on some samples and a live kbench run
	+@bash -p "$${FLOPKIT_REPORT_MK%report.mk}report/report.sh"

sweep: ## run kbench on each node of a Slurm job, and rank the nodes
	@bash -p "$${FLOPKIT_REPORT_MK%report.mk}sweep/sweep.sh"

else
# report.sh lists IN, and runs the rules below in OUT. File names never reach make: an input is an
# id, and the file $S/in/ID sets its $path and $reader for the shell. That file is written anew
# when the input changes in any way, even if its time went back.
S := $(REPORT_STATE)
job = $S/in/$*
.DELETE_ON_ERROR:
include $S/inputs$(BATCH).mk # ids by kind: loops, results, events, dbcsr (cp2k or counters), old

# $(call try,FILE,COMMAND) writes the file. If the command refuses its input, its messages go on the
# page, and a marker under $S/failed stands in for the file. Only a crash or a full disk stops make.
vpath % $S/failed
try = . $(job) && { { $2; } >$1 2>>$(job).messages; case $$? in 0) ;; \
      1) echo check >>$(job).messages ;; 2) $(give_up) ;; *) exit 2 ;; esac; }
give_up = rm -f $1 && echo >$S/failed/$1
# The same, for a command that needs the table.
from_table = if [ -f $(table) ]; then $(try); else $(give_up); fi
table = tables/$*.csv
convert = $$reader --messages csv --format csv -- "$$path"
flopsum = flopsum --messages csv
draw = svgtrace --messages csv --responsive --title "$$path"

# Each input.
summed = $(loops) $(results) $(dbcsr) $(events)
EACH = $(foreach id,$(summed) $(other),tables/$(id).csv charts/$(id).svg) $(old:%=$S/old/%.csv) \
       $(summed:%=summaries/%.html) $(counters:%=$S/blocks/%.txt)

tables/%.csv: $S/in/%
	$(call try,$@,(cd "$$IN" && $(convert)))

$S/old/%.csv: $S/in/%
	$(call try,$@,(cd "$$OLD" && $(convert)))

# One shell makes both, since starting it takes as long as either. The summary's run also writes the
# outline: the findings and the rest, as data for the page. A descriptor spares it an fsync.
charts/%.svg summaries/%.html: tables/%.csv
	chart= && $(call from_table,charts/$*.svg,$(draw) $(table) && chart=../charts/$*.svg) && \
	$(call from_table,summaries/$*.html,$(summary) 3>$S/outlines/$*.outline)

summarise = $(flopsum) --format html --title "$$path" --outline /dev/fd/3 \
            --link report=../index.html --link "chart=$$chart" --link table=../$(table)
# A CP2K log says more than its table of shapes.
summary = if [ "$$reader" = flopsum ]; then (cd "$$IN" && $(summarise) -- "$$path"); \
          else $(summarise) $(table); fi

# Summaries and the like are only drawn.
$(other:%=tables/%.csv): tables/%.csv: $S/in/%
	$(call try,$@,gzip -cdf <"$$IN/$$path" || (exit 2))

$(other:%=charts/%.svg): charts/%.svg: tables/%.csv
	$(call from_table,$@,$(draw) $(table))

# More for the page, where the input has it: DBCSR's own table, CP2K's timers, a trace's GPUs.
optional = . $(job) && { $1; } >$@ 2>/dev/null || : >$@
$S/blocks/%.txt: $S/in/%
	$(call optional,flopsum --format dbcsr "$$IN/$$path")

$(cp2k:%=$S/views/%.svg): $S/views/%.svg: $S/in/%
	$(call optional,flopsum --timers --format csv "$$IN/$$path" | $(draw) --top 12)

$S/views/%.svg: tables/%.csv
	$(call optional,flopsum --devices --format csv $(table) | $(draw))

# Questions across inputs: totals, scaling, comparisons. plan.sh asks them, in $S/asked/ID, which
# sets flopsum's arguments. It lists them in plan.mk, and everything for the page in the manifest.
$S/plan.mk: $S/inputs $S/settings $(EACH)
	bash -p "$$PIPELINES/report/plan.sh"
ifeq ($(MAKECMDGOALS),page)
include $S/plan.mk
endif

totals/% $S/answers/%: job = $S/asked/$*
totals/% $S/answers/%: table = totals/$*.csv
ask = $(flopsum) --format csv "$$@"
about = "$$@"

totals/%.csv: $S/asked/%
	$(call try,$@,$(ask) $(excuse))

totals/%.svg: totals/%.csv
	$(call from_table,$@,$(draw) $(table))

$S/answers/%.outline: totals/%.csv
	$(call from_table,$@,$(flopsum) --outline /dev/fd/3 $(about) 3>&1 >/dev/null $(excuse))

# Scaling is of those inputs that can tell.
totals/scaling-% $S/answers/scaling-%: excuse = || [ -s $@ ] || (exit 2)
# The traces of one job are read together, which puts the rank in each lane's name.
totals/ranks-%: ask = svgtrace --format csv "$$@" | \
                      $(flopsum) --devices --where 'lane~[(].*rank.*[)]' --format csv
# These need not read the inputs again.
$(totals:%=$S/answers/%.outline) $S/answers/ranks-%: about = --top 15 $(table)

# Profiles do not add up, so they are ranked. This outline is just a table: see flopsum's report.h.
RANKING = --total --top 15 --sort -app_speedup_full_vec \
          --columns source,run,loops,coverage_pct,time_s,app_speedup_full_vec,app_speedup_balance
as_outline = sed '1s/^/table,/; 1!s/^/row,/'
$S/answers/loops.outline: $S/answers/%.outline: totals/%.csv
	$(call from_table,$@,$(flopsum) --format csv $(RANKING) $< | $(as_outline))

# The page.
ALL = $S/plan.mk $(foreach id,$(totals) $(answers),totals/$(id).csv $S/answers/$(id).outline) \
      $(answers:%=totals/%.svg)
page: index.html report.md report.txt $S/status

# Only the few inputs that the page shows in full need their second chart.
$S/viewed: $(ALL)
	$(MAKE) -f "$$PIPELINES/report.mk" $S/manifest \
	    $$(flopsum --page shown --top "$$SHOW" $S/manifest | sed 's,.*,$S/views/&.svg,') && touch $@

index.html: $S/viewed
index.html: format = html
report.md: format = markdown
report.txt: format = text
index.html report.md report.txt: $(ALL)
	flopsum --page report --title "$$TITLE" --top "$$SHOW" --format $(format) -o $@ $S/manifest

$S/status: $(ALL)
	flopsum --page verdict $S/manifest >$S/tally 2>$S/complaints; echo $$? >$@

# With LAUNCH, the stale work on each batch of inputs is first sent away.
batch: $(EACH)
launched: $(patsubst $S/inputs%.mk,launch%,$(wildcard $S/inputs-*.mk))
launch%:
	+bash -p "$$PIPELINES/report/launch.sh" $*
.PHONY: page batch launched
endif
