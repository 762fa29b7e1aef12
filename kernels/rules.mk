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
# The fuzzers link the kernels, and never run them.
KERNEL_FLAGS += $(if $(filter fuzz,$(VARIANT)),-O0 -fno-sanitize=all)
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
    $(patsubst %,$(OBJ)/kernels/%.o,dispatch pool)

$(BUILD)/tidy/kernels/target.c.ok $(BUILD)/tidy/kernels/reference.c.ok: \
    TIDY_FLAGS = -DREAL_BITS=64 -DKERNEL_TABLE=table $(target_flags_$(firstword $(KERNEL_TARGETS)))
