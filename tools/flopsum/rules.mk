PAGE_FILES := $(BUILD)/gen/tools/flopsum/page/index.css.inc $(BUILD)/gen/tools/flopsum/page/index.js.inc
GENERATED += $(PAGE_FILES)
$(OBJ)/tools/flopsum/page/page.o: $(PAGE_FILES)
