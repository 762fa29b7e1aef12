# Tests and lint. ONLY=PATH... narrows each target to the files whose paths begin so.
ONLY ?=
only = $(if $(ONLY),$(filter $(ONLY:%=%%),$1),$1)
sources = $(call only,$(shell find .ci lib tools kernels pipelines tests -type f \( $1 \) 2>/dev/null))

# tests/unit/PART/NAME.c is a Check program, linked with the archive of PART (a tool, or lib).
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call only,$(wildcard tests/unit/*/*.c)))
CLI_TESTS := $(call only,$(wildcard tests/cli/*/*.sh))
CHECK_CFLAGS = $(shell pkg-config --cflags check 2>/dev/null)
CHECK_LIBS = $(shell pkg-config --libs check 2>/dev/null || echo -lcheck)

$(OBJ)/tests/unit/%.o: tests/unit/%.c | $(BUILD)/have-check
	$(call say,CC,$<)
	$(Q)mkdir -p $(@D) && $(COMPILE) $(CHECK_CFLAGS) -o $@ $<

.SECONDEXPANSION:
$(BUILD)/tests/unit/%: $(OBJ)/tests/unit/%.o $(OBJ)/tests/unit/main.o $(OBJ)/$$(*D).a $(OBJ)/lib.a
	$(Q)mkdir -p $(@D) && $(LINK) -o $@ $^ $(CHECK_LIBS) $(ALL_LDLIBS)

.PHONY: check test check-sanitize check-unit check-cli
check: check-unit check-cli ## run the unit and command-line tests
test: check

# The archive's tests spend their time in the shell.
SANITIZED := tests/unit $(filter-out %/pipelines,$(wildcard tests/cli/*)) tests/cli/pipelines/report
check-sanitize: ## the tools' tests under ASan and UBSan
	$(Q)$(MAKE) --no-print-directory VARIANT=sanitize ONLY='$(or $(ONLY),$(SANITIZED))' check

check-unit: $(UNIT_TESTS)
	$(Q)status=0; for test in $^; do $$test || status=1; done; exit $$status

check-cli: all
	$(Q)$(if $(CLI_TESTS),tests/cli/run.sh $(BIN) $(CLI_TESTS))

# tests/fuzz/PART/NAME.c is a libFuzzer target. Its line " * Seeds: GLOB..." names its first inputs.
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(call only,$(wildcard tests/fuzz/*/*.c)))
FUZZ_FLAGS ?= -seed=1 -runs=500

$(BUILD)/tests/fuzz/%: $(OBJ)/tests/fuzz/%.o $(OBJ)/$$(*D).a $(OBJ)/lib.a
	$(Q)mkdir -p $(@D) && $(LINK) -fsanitize=fuzzer -o $@ $^ $(ALL_LDLIBS)

.PHONY: fuzz run-fuzzers
fuzz: ## a short seeded pass of each fuzzer; FUZZ_SECONDS=300 for a long one
	$(Q)$(MAKE) --no-print-directory VARIANT=fuzz run-fuzzers

run-fuzzers: $(FUZZERS)
	$(Q)for fuzzer in $^; do tests/fuzz/run.sh $$fuzzer $(FUZZ_FLAGS) || exit; done

C_FILES = $(call sources,-name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')
SHELL_FILES = $(call sources,-name '*.sh' -o -name '*.bash' -o -name '*.sbatch' -o -path .ci/run)
PYTHON_FILES = $(call sources,-name '*.py')
# A rules.mk may set TIDY_FLAGS on a file's stamp, and add to TIDY_SKIP what needs a peer's headers.
TIDY_STAMPS = $(patsubst %,$(BUILD)/tidy/%.ok,$(filter-out $(TIDY_SKIP),$(filter %.c,$(C_FILES))))

# The analyser follows each function through the inline parsers, which takes far longer without a bound.
ANALYSIS := -Xclang -analyzer-config -Xclang max-nodes=30000

$(BUILD)/tidy/%.ok: % .clang-tidy | $$(GENERATED)
	$(call say,TIDY,$<)
	$(Q)mkdir -p $(@D) && clang-tidy --quiet $< -- $(ALL_CPPFLAGS) -std=c11 -fopenmp $(TIDY_FLAGS) \
	    $(ANALYSIS) 2>&1 | { grep -v 'warnings\? generated' || true; } && touch $@

STRICT_TOOLS = $(strip $(foreach tool,$(TOOLS),$(if $(call only,tools/$(tool)/),$(tool))))

.PHONY: lint tidy format
lint: ## check format, layers, clang-tidy, shellcheck, ruff, mypy, and strict gcc and clang builds
	$(Q)$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))
	$(Q)$(if $(C_FILES),tests/layers.sh $(C_FILES))
	$(Q)$(if $(SHELL_FILES),shellcheck -x $(SHELL_FILES))
	$(Q)$(if $(PYTHON_FILES),ruff check -q --no-cache --line-length 100 $(PYTHON_FILES))
	$(Q)$(if $(PYTHON_FILES),ruff format -q --no-cache --line-length 100 --check $(PYTHON_FILES))
	$(Q)$(if $(PYTHON_FILES),mypy --cache-dir $(BUILD)/mypy --ignore-missing-imports \
	    --check-untyped-defs --disallow-incomplete-defs $(PYTHON_FILES))
	$(Q)for variant in strict-gcc strict-clang; do $(MAKE) -s VARIANT=$$variant \
	    build/$$variant/obj/lib.a $(STRICT_TOOLS:%=build/$$variant/bin/%) || exit; done
	$(Q)$(MAKE) --no-print-directory tidy

tidy: $$(TIDY_STAMPS)

format: ## format the C and Python files in place
	$(Q)$(if $(C_FILES),clang-format -i $(C_FILES))
	$(Q)$(if $(PYTHON_FILES),ruff format -q --no-cache --line-length 100 $(PYTHON_FILES))
