GENERATED += $(BUILD)/gen/lib/cli/page.css.inc
$(OBJ)/lib/cli/print.o: $(BUILD)/gen/lib/cli/page.css.inc
