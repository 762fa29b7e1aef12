# target.c is compiled for each instruction set and precision, reference.c for each precision.
# dispatch.c lists the same targets.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
kernel_targets_x86_64 := avx512 avx2 baseline
# SVE needs gcc 10 or clang 12.
kernel_targets_aarch64 = $(shell $(CC) -march=armv8.2-a+sve -msve-vector-bits=256 -include arm_sve.h \
    -dM -E - </dev/null 2>/dev/null | grep -w __ARM_FEATURE_SVE_BITS >/dev/null && echo sve512 sve256 sve128) neon
KERNEL_TARGETS := $(or $(kernel_targets_$(MACHINE)),baseline)

target_flags_avx512 := -mavx512f -mavx512vl -mavx512dq -mbmi2 -mfma -mprefer-vector-width=512
target_flags_avx2 := -mavx2 -mfma
$(foreach bits,128 256 512,\
    $(eval target_flags_sve$(bits) := -march=armv8.2-a+sve -msve-vector-bits=$(bits)))

# Tracking variables through unrolled tiles doubles the build time; line numbers stay.
KERNEL_FLAGS = -ffp-contract=fast -fno-math-errno $(if $(filter -g%,$(CFLAGS)),-g1)
# So does instrumenting them, many times over.
KERNEL_FLAGS += $(if $(filter -fsanitize=%,$(ALL_CFLAGS)),-DNO_UNROLLING)
TARGET_OBJECTS := $(foreach target,$(KERNEL_TARGETS),$(foreach bits,32 64,\
    $(OBJ)/kernels/$(target)_f$(bits).o))
REFERENCE_OBJECTS := $(OBJ)/kernels/reference_f32.o $(OBJ)/kernels/reference_f64.o
real_bits = -DREAL_BITS=$(lastword $(subst _f, ,$1))

$(TARGET_OBJECTS): $(OBJ)/kernels/%.o: kernels/target.c | $(BUILD)/have-build
	$(call say,CC,'$< ($*)')
	$(Q)mkdir -p $(@D) && $(COMPILE) $(KERNEL_FLAGS) $(call real_bits,$*) -DKERNEL_TABLE=$* \
	    $(target_flags_$(firstword $(subst _, ,$*))) -o $@ $<

$(REFERENCE_OBJECTS): $(OBJ)/kernels/%.o: kernels/reference.c | $(BUILD)/have-build
	$(call say,CC,'$< ($*)')
	$(Q)mkdir -p $(@D) && $(COMPILE) $(call real_bits,$*) -o $@ $<

$(OBJ)/kernels/dispatch.o: ALL_CPPFLAGS += $(if $(filter sve%,$(KERNEL_TARGETS)),-DBUILT_SVE)

$(OBJ)/kbench.a: $(TARGET_OBJECTS) $(REFERENCE_OBJECTS) \
    $(patsubst %,$(OBJ)/kernels/%.o,dispatch memory team)

$(BUILD)/tidy/kernels/target.c.ok $(BUILD)/tidy/kernels/reference.c.ok: \
    TIDY_FLAGS = -DREAL_BITS=64 -DKERNEL_TABLE=table $(target_flags_$(firstword $(KERNEL_TARGETS)))

# Every instruction set at awkward sizes. It needs an x86-64 host, qemu-user and ARM_CC.
# The Arm program leaves zlib unresolved, so that no Arm copy need be installed: it reads no gzip.
ARM_CC ?= aarch64-linux-gnu-gcc
.PHONY: check-targets
check-targets: $(BIN)/kbench ## check the kernels for every instruction set, Arm and old x86 under qemu
	$(Q)$(MAKE) --no-print-directory BUILD=$(BUILD)/arm CC=$(ARM_CC) DEPS=true LDFLAGS=-static \
	    ALL_LDLIBS='-lm -Wl,--unresolved-symbols=ignore-all,--no-warnings' $(BUILD)/arm/bin/kbench
	$(Q)tests/cli/kbench/targets.bash $(BIN)/kbench $(BUILD)/arm/bin/kbench

# Speed beside the peers. It needs Debian's libxsmm-dev and libhypre-dev, and 8 GB of memory.
# KERNEL_PEERS is a conda environment with mkl, openblas and blis, made here if it is not there.
KERNEL_PEERS ?= $(BUILD)/bench/kernel-peers
PEER_SOURCES := $(wildcard tests/bench/kernels/*.c)
HYPRE_CFLAGS ?= -isystem /usr/include/hypre $(shell pkg-config --cflags mpi)
PEER_LIBS ?= -lxsmm -lxsmmnoblas -lHYPRE $(shell pkg-config --libs mpi)
TIDY_SKIP += tests/bench/kernels/hypre.c tests/bench/kernels/xsmm.c
$(OBJ)/tests/bench/kernels/hypre.o: ALL_CPPFLAGS += $(HYPRE_CFLAGS)

$(KERNEL_PEERS)/lib/libmkl_rt.so:
	micromamba create -y -q -p $(abspath $(KERNEL_PEERS)) -c conda-forge mkl openblas blis

$(BUILD)/bench/kbench-peers: $(OBJ)/tools/kbench/main.o $(PEER_SOURCES:%.c=$(OBJ)/%.o) \
    $(OBJ)/kbench.a $(OBJ)/lib.a
	$(Q)mkdir -p $(@D) && $(LINK) -o $@ $^ $(PEER_LIBS) $(ALL_LDLIBS)

.PHONY: bench-kernels
bench-kernels: $(BIN)/kbench $(BUILD)/bench/kbench-peers $(KERNEL_PEERS)/lib/libmkl_rt.so ## time the kernels beside their peers; KERNELS= and THREADS= pick some
	$(Q)python3 tests/bench/kernels/targets.py $(BUILD) $(KERNEL_PEERS)/lib $(KERNELS)
