$(BUILD)/tests/robust/scarce.so: tests/robust/scarce.c
	$(Q)mkdir -p $(@D) && $(CC) -O2 -shared -fPIC -o $@ $<

.PHONY: check-robust
check-robust: all $(BUILD)/tests/robust/scarce.so ## cut each fixture at every byte, and fail each allocation
	$(Q)python3 tests/robust/robust.py $(BIN) $(BUILD)/tests/robust/scarce.so
