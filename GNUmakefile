# Builds the five tools into build/bin. `make help` lists the targets.
VERSION := 0.2.0
TOOLS := $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))

SHELL := bash
.SHELLFLAGS := -o pipefail -c
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

# Each variant has its own build folder, so switching never mixes objects.
VARIANT ?=
BUILD ?= build$(VARIANT:%=/%)
BIN := $(BUILD)/bin
OBJ := $(BUILD)/obj

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra
STRICT := -Werror -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
          -Wformat=2 -Wvla -Wundef -Wwrite-strings -Wcast-qual
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
variant_flags_sanitize := $(SANITIZE)
variant_flags_fuzz := $(SANITIZE) -fsanitize=fuzzer-no-link
# Some of gcc's warnings come from its optimiser, but none of clang's.
variant_flags_strict-gcc := $(STRICT) -g0 -DNO_UNROLLING
variant_flags_strict-clang := $(STRICT) -g0 -O0
ifneq ($(filter fuzz strict-clang,$(VARIANT)),)
CC := clang
endif

ALL_CPPFLAGS = -I. -I$(BUILD)/gen -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
               -DFLOPKIT_VERSION='"$(VERSION)"' $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -fopenmp $(WARNINGS) $(CFLAGS) $(variant_flags_$(VARIANT))
ALL_LDLIBS = -lz -lm -ldl $(LDLIBS)
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS)

# `make V=1` shows the commands.
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $1 $2)

objects = $(patsubst %.c,$(OBJ)/%.o,$(filter-out %/main.c,$(wildcard $1/*.c $1/*/*.c)))

.PHONY: all deps clean help
all: $(TOOLS:%=$(BIN)/%) ## build the five tools into build/bin

deps: ## install whichever of the compiler, zlib and Check is missing (apt or dnf)
	$(Q)$(DEPS) install

DEPS = CC='$(CC)' FLAGS='$(CPPFLAGS) $(LDFLAGS)' tests/deps.sh
# `make -j deps check` must install before it compiles.
$(BUILD)/have-%: | $(filter deps,$(MAKECMDGOALS))
	$(Q)$(DEPS) need $* && mkdir -p $(@D) && touch $@

$(OBJ)/%.o: %.c | $(BUILD)/have-build
	$(call say,CC,$<)
	$(Q)mkdir -p $(@D) && $(COMPILE) -o $@ $<

# A file's bytes as a C initialiser: `#include "tools/x/page.js.inc"` between braces.
$(BUILD)/gen/%.inc: %
	$(Q)mkdir -p $(@D) && od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(OBJ)/%.a:
	$(Q)rm -f $@ && $(AR) qcs $@ $^

# Everything but main.c goes into an archive, which the tests link too.
$(OBJ)/lib.a: $(call objects,lib)
$(foreach tool,$(TOOLS),$(eval $(OBJ)/$(tool).a: $(call objects,tools/$(tool))))

$(TOOLS:%=$(BIN)/%): $(BIN)/%: $(OBJ)/tools/%/main.o $(OBJ)/%.a $(OBJ)/lib.a
	$(call say,LINK,$@)
	$(Q)mkdir -p $(@D) && $(LINK) -o $@ $^ $(ALL_LDLIBS)

clean: ## remove everything that was built
	rm -rf build

help: ## list the targets
	@grep -h '^[a-z][a-z -]*:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /\t/' | sort | expand -t 16

include $(wildcard lib/rules.mk kernels/rules.mk kernels/*/rules.mk tools/*/rules.mk pipelines/rules.mk)
include tests/rules.mk $(wildcard tests/*/rules.mk tests/bench/*/rules.mk)
-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
