# make -f report.mk IN=DIR [OUT=DIR] [BASELINE=PATH] [LAUNCH='srun ...']   a report on a folder
# make -f report.mk sweep [OUT=DIR] [KBENCH='-f ...']                      rank a job's nodes
#
# Settings reach the scripts unexpanded and through the environment, so none is ever run as code.
$(foreach name,IN OUT BASELINE THRESHOLD TITLE SHOW LAUNCH BATCHES KBENCH, \
    $(eval override $(name) := $$(value $(name)))$(eval export $(name)))

# The last word is no file if this file's path holds a space.
export FLOPKIT_REPORT_MK := $(or $(realpath $(lastword $(MAKEFILE_LIST))),$(MAKEFILE_LIST))
export FLOPKIT_MAKE := $(MAKE)

.PHONY: report sweep
report: ## IN=DIR OUT=DIR: a report on a folder; with no IN, on some fixtures and a live kbench run
	+@bash "$${FLOPKIT_REPORT_MK%report.mk}report/report.sh"

sweep: ## run kbench on each node of a Slurm job, and rank the nodes
	@bash "$${FLOPKIT_REPORT_MK%report.mk}sweep/sweep.sh"
