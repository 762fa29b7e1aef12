# Each fixture is damaged at TRIALS seeded places, or with 0 at all. FIXTURES= picks some.
TRIALS ?= 40

$(BUILD)/tests/robust/scarce.so: tests/robust/scarce.c
	$(Q)mkdir -p $(@D) && $(CC) -O2 -shared -fPIC -o $@ $<

.PHONY: check-robust
check-robust: all $(BUILD)/tests/robust/scarce.so ## cut each fixture short, and fail its allocations; TRIALS=0 for all
	$(Q)python3 -B tests/robust/robust.py $(BIN) $(BUILD)/tests/robust/scarce.so $(TRIALS) $(FIXTURES)

# The splitter picks its SIMD at run time, so the plain tests reach only the best that the host has.
.PHONY: check-old-cpus
check-old-cpus: $(BUILD)/tests/unit/lib/table ## test the table reader as older x86-64 CPUs run it (qemu)
	$(Q)for cpu in qemu64 Haswell; do qemu-x86_64 -cpu $$cpu $< 2>/dev/null || exit; done

.PHONY: check-torn
check-torn: all ## print a message into each fixture at TRIALS places (0: all), and wrap it; FIXTURES= picks some
	$(Q)python3 -B tests/robust/torn.py $(BIN) $(TRIALS) $(FIXTURES)
