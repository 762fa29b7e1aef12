# make -f profile.mk RUN='COMMAND' [OUT=DIR] [RATE=HZ]                  run it under perf
# make -f profile.mk DATA='perf.data ...' [OUT=DIR] [VECTOR_BITS=N]     read recordings
#
# Settings reach the script unexpanded, and under names of our own: COMMAND may have a DATA too.
$(foreach name,RUN DATA OUT RATE VECTOR_BITS,$(if $(filter environment undefined,$(origin $(name))),, \
    $(eval override $(name) := $$(value $(name)))$(eval export FLOPKIT_$(name) := $$($(name)))))

# The last word is no file if this file's path holds a space.
export FLOPKIT_PROFILE_MK := $(or $(realpath $(lastword $(MAKEFILE_LIST))),$(MAKEFILE_LIST))

# sh would drop exported functions, such as `module`, on their way to COMMAND.
profile: private SHELL := bash
profile: private .SHELLFLAGS := -pc

.PHONY: profile
profile: ## RUN='COMMAND' or DATA=perf.data, OUT=DIR: a table of any program's loops, from perf
	@bash -p "$${FLOPKIT_PROFILE_MK%profile.mk}profile/profile.sh"
