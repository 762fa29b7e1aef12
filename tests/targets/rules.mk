# Every instruction set at awkward sizes. It needs an x86-64 host, qemu-user and ARM_CC.
# The Arm program leaves zlib unresolved, so that no Arm copy need be installed: it reads no gzip.
ARM_CC ?= aarch64-linux-gnu-gcc
.PHONY: check-targets
check-targets: $(BIN)/kbench ## check the kernels for every instruction set, Arm and old x86 under qemu
	$(Q)$(MAKE) --no-print-directory BUILD=$(BUILD)/arm CC=$(ARM_CC) DEPS=true LDFLAGS=-static \
	    CFLAGS='-O2 -DNO_UNROLLING' ALL_LDLIBS='-lm -Wl,--unresolved-symbols=ignore-all,--no-warnings' $(BUILD)/arm/bin/kbench
	$(Q)tests/targets/targets.bash $(BIN)/kbench $(BUILD)/arm/bin/kbench
