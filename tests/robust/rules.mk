$(BUILD)/tests/robust/scarce.so: tests/robust/scarce.c
	$(Q)mkdir -p $(@D) && $(CC) -O2 -shared -fPIC -o $@ $<

.PHONY: check-robust
check-robust: all $(BUILD)/tests/robust/scarce.so ## cut each fixture at every byte, and fail each allocation; FIXTURES= picks some
	$(Q)python3 tests/robust/robust.py $(BIN) $(BUILD)/tests/robust/scarce.so $(FIXTURES)

# The splitter picks its SIMD at run time, so the plain tests reach only the best that the host has.
.PHONY: check-old-cpus
check-old-cpus: $(BUILD)/tests/unit/lib/table ## test the table reader as older x86-64 CPUs run it (qemu)
	$(Q)for cpu in qemu64 Haswell; do qemu-x86_64 -cpu $$cpu $< 2>/dev/null || exit; done

TRIALS ?= 40
.PHONY: check-torn
check-torn: all ## print a message into each fixture at TRIALS places (0: all), and wrap it; FIXTURES= picks some
	$(Q)python3 -B tests/robust/torn.py $(BIN) $(TRIALS) $(FIXTURES)
