GENERATED += $(BUILD)/gen/tools/svgtrace/timeline/viewer.js.inc
$(OBJ)/tools/svgtrace/timeline/detail.o: $(BUILD)/gen/tools/svgtrace/timeline/viewer.js.inc
