# Speed beside the peers. It needs Debian's libxsmm-dev and libhypre-dev, and 8 GB of memory.
# KERNEL_PEERS is a conda environment with mkl, openblas and blis, made here if it is not there.
KERNEL_PEERS ?= $(BUILD)/bench/kernel-peers
PEER_OBJECTS := $(patsubst %,$(OBJ)/tests/bench/kernels/%.o,peers hypre mkl_sparse xsmm)
HYPRE_CFLAGS ?= -isystem /usr/include/hypre $(shell pkg-config --cflags mpi)
PEER_LIBS ?= -lxsmm -lxsmmnoblas -lHYPRE $(shell pkg-config --libs mpi)
TIDY_SKIP += $(addprefix tests/bench/kernels/,amg_levels.c hypre.c xsmm.c)
$(addprefix $(OBJ)/tests/bench/kernels/,amg_levels.o hypre.o): ALL_CPPFLAGS += $(HYPRE_CFLAGS)

$(KERNEL_PEERS)/lib/libmkl_rt.so:
	micromamba create -y -q -p $(abspath $(KERNEL_PEERS)) --override-channels -c conda-forge \
	    mkl openblas blis

$(BUILD)/bench/kbench-peers: $(OBJ)/tools/kbench/main.o $(PEER_OBJECTS) $(OBJ)/kbench.a $(OBJ)/lib.a
	$(Q)mkdir -p $(@D) && $(LINK) -o $@ $^ $(PEER_LIBS) $(ALL_LDLIBS)

$(BUILD)/bench/amg-levels: $(OBJ)/tests/bench/kernels/amg_levels.o $(OBJ)/lib.a
	$(Q)mkdir -p $(@D) && $(LINK) -o $@ $^ $(PEER_LIBS) $(ALL_LDLIBS)

.PHONY: bench-kernels
bench-kernels: $(BIN)/kbench $(BUILD)/bench/kbench-peers $(BUILD)/bench/amg-levels
bench-kernels: $(KERNEL_PEERS)/lib/libmkl_rt.so ## time the kernels beside their peers; KERNELS=, THREADS= and ISA= pick some
	$(Q)python3 tests/bench/kernels/targets.py $(BUILD) $(KERNEL_PEERS)/lib $(KERNELS)
