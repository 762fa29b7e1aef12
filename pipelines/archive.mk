# make -f archive.mk IN=DIR ARCHIVE=DIR [TAGS='KEY=VALUE ...'] [DATE=WHEN]
# make -f archive.mk verify ARCHIVE=DIR
# make -f archive.mk restore ARCHIVE=DIR OUT=DIR [DATE=WHEN]
# make -f archive.mk history ARCHIVE=DIR [OUT=DIR] [BASELINE=PATH] [THRESHOLD=PCT] [MAX_AGE=36h]
#                            [ACCEPT=FILE] [MATCH=COL,...] [JUNIT=yes]
# make -f archive.mk prune ARCHIVE=DIR KEEP=365d
#
# Scripts often export a DATE of their own, which must not backdate a run.
exported_by_chance = $(and $(filter DATE ACCEPT JUNIT KEEP,$1),$(filter environment,$(origin $1)))
# Settings reach the scripts unexpanded and through the environment, so none is ever run as code.
$(foreach name,IN OUT ARCHIVE TAGS DATE BASELINE THRESHOLD MAX_AGE ACCEPT MATCH JUNIT KEEP, \
    $(eval override $(name) := $(if $(call exported_by_chance,$(name)),,$$(value $(name))))$(eval export $(name)))

# The last word is no file if this file's path holds a space.
export FLOPKIT_ARCHIVE_MK := $(or $(realpath $(lastword $(MAKEFILE_LIST))),$(MAKEFILE_LIST))

.PHONY: archive verify restore history prune
archive_script = bash -p "$${FLOPKIT_ARCHIVE_MK%archive.mk}archive/$1.sh"
ifeq ($(sort $(filter archive history,$(MAKECMDGOALS))),archive history)
# One file that cannot be stored or read must not keep the night's results from being judged.
archive:
	@$(call archive_script,archive); stored=$$?; $(call archive_script,history); judged=$$?; \
	    exit $$((stored > judged ? stored : judged))
history:
	@:
else
archive history:
	@$(call archive_script,$@)
endif
verify restore:
	@$(call archive_script,$@)
# Under make -n it runs all the same, and only says what it would delete.
prune:
	@$(if $(findstring n,$(firstword -$(MAKEFLAGS))),+$(call archive_script,$@) dry,$(call archive_script,$@))

archive: ## IN=DIR ARCHIVE=DIR: store every new file
verify: ## ARCHIVE=DIR: check every stored byte
restore: ## ARCHIVE=DIR OUT=DIR: write the stored files back
history: ## ARCHIVE=DIR: draw trends, and fail if the newest run got worse
prune: ## ARCHIVE=DIR KEEP=365d: delete older entries

# `make -j archive verify` keeps its order.
verify restore history prune: | $(filter archive,$(MAKECMDGOALS))
