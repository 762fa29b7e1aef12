# The pipelines in the checkout, installing, and their slower tests.
# IN=$UNSET is a mistake, not a wish for the demo.
IN_ORIGIN := $(origin IN)
include pipelines/report.mk pipelines/archive.mk pipelines/profile.mk
export PREFIX DESTDIR

PIPELINE_GOALS := report sweep archive history profile
$(PIPELINE_GOALS): all
$(PIPELINE_GOALS): export FLOPKIT_BIN := $(abspath $(BIN))
$(PIPELINE_GOALS): export FLOPKIT_BUILD := $(BUILD)

ifeq ($(IN_ORIGIN),undefined)
report: override IN := $(BUILD)/demo
report: override TITLE := $(or $(TITLE),flopkit demo. The figures under invented/ are made up)
report: demo-inputs
endif

.PHONY: demo-inputs install uninstall dist check-install check-archive check-guide check-slurm bench-pipelines
demo-inputs: all
	$(Q)pipelines/demo.sh $(BIN) $(BUILD)/demo

install: all ## install under PREFIX (/usr/local), and DESTDIR if set
	$(Q)pipelines/install.sh install $(BIN) $(TOOLS)

uninstall: ## remove what install put there
	$(Q)pipelines/install.sh uninstall $(BIN) $(TOOLS)

dist: ## write the source tarball into build/
	$(Q)pipelines/dist.sh $(BUILD)/flopkit-$(VERSION).tar.gz

check-install: dist ## install from the tarball and from a clone, and make a report with each
	$(Q)tests/pipelines/install.sh $(BUILD)/flopkit-$(VERSION).tar.gz

check-archive: all ## the archive against a model, and under 200 kills, a full disk and 8 runs at once
	$(Q)tests/cli/run.sh $(BIN) tests/pipelines/model.sh tests/pipelines/hardship.sh

check-guide: all ## run the guide's commands as written
	$(Q)tests/cli/run.sh $(BIN) tests/pipelines/guide.sh

check-slurm: all ## LAUNCH, sweep and the sbatch example on a private Slurm
	$(Q)tests/pipelines/with-slurm.sh tests/cli/run.sh $(BIN) tests/pipelines/slurm.sh

bench-pipelines: all ## time a report on 1,000 files, a rerun, and a night on a large archive
	$(Q)tests/bench/pipelines/run.sh $(BIN) $(BUILD)/bench/pipelines
