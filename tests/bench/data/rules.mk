# Speed of the data tools. It needs GNU time, mawk, gnuplot, pigz and 4 GB in BENCH_DATA.
# DATA_PEERS is a conda environment with duckdb-cli and polars, made here if it is not there.
BENCH_DATA ?= $(BUILD)/bench/data
DATA_PEERS ?= $(BUILD)/bench/data-peers
ROUNDS ?= 11
BENCH_PATH = PATH="$(abspath $(BIN)):$(abspath $(BUILD))/bench:$(abspath $(DATA_PEERS))/bin:$$PATH"

$(DATA_PEERS)/bin/duckdb:
	micromamba create -y -q -p $(abspath $(DATA_PEERS)) -c conda-forge duckdb-cli polars

$(BUILD)/bench/inflate: $(OBJ)/tests/bench/data/inflate.o
	$(Q)mkdir -p $(@D) && $(LINK) -o $@ $^ $(ALL_LDLIBS)

.PHONY: bench
bench: all $(BUILD)/bench/inflate $(DATA_PEERS)/bin/duckdb ## time the data tools beside their peers; JOBS= picks some
	$(Q)$(BENCH_PATH) python tests/bench/data/peers.py $(BENCH_DATA) $(ROUNDS) $(JOBS)

.PHONY: bench-readers
bench-readers: all ## time every reader and output format, by file, pipe and gzip; FIXTURES= picks some
	$(Q)$(BENCH_PATH) python3 tests/bench/data/readers.py $(BENCH_DATA) $(FIXTURES)
