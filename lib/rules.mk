GENERATED += $(BUILD)/gen/lib/page.css.inc
$(OBJ)/lib/print.o: $(BUILD)/gen/lib/page.css.inc
