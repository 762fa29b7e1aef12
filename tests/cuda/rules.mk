# Tests of the CUDA plug-in. The emulation is the plug-in's own sources, built for the CPU with the
# mocks in this folder, beside a kbench that is linked with the sanitizers.
EMULATED := $(BUILD)/emulated
EMULATED_FLAGS := -O1 -g1 -fPIC -fsanitize=address,undefined -fno-sanitize-recover=all
EMULATED_OBJECTS := $(patsubst %.cu,$(OBJ)/emulated/%.o,$(CUDA_SOURCES) $(wildcard tests/cuda/*.cu))

# ASan cannot follow the coroutines' stacks. UBSan still checks the bounds of local arrays.
$(OBJ)/emulated/%.o: %.cu | need-nvcc
	$(call say,CXX,$<)
	$(Q)mkdir -p $(@D) && $(CXX) -x c++ -std=c++17 $(ALL_CPPFLAGS) $(EMULATED_FLAGS) $(WARNINGS) \
	    --param asan-stack=0 -fno-strict-aliasing -Wno-unknown-pragmas -Werror=unused-result \
	    $(patsubst %,-isystem %,$(call nvcc_folders,-I)) -include tests/cuda/emulation.cuh \
	    -MMD -MP -c -o $@ $<

$(EMULATED)/lib/flopkit/kbench-cuda.so: $(EMULATED_OBJECTS)
	$(Q)mkdir -p $(@D) && $(CXX) $(EMULATED_FLAGS) -shared -Wl,--no-undefined -o $@ $^

$(EMULATED)/bin/kbench: $(OBJ)/tools/kbench/main.o $(OBJ)/kbench.a $(OBJ)/lib.a
	$(Q)mkdir -p $(@D) && $(LINK) $(EMULATED_FLAGS) -o $@ $^ $(ALL_LDLIBS)

.PHONY: check-cuda check-plugin check-emulated check-gpu
check-cuda: ## where nvcc exists: build the GPU plug-in, and test it with no GPU
	$(Q)$(if $(have_nvcc),$(MAKE) --no-print-directory check-plugin check-emulated,\
	    echo 'check-cuda: skipped, since there is no $(NVCC)')

check-plugin: cuda
	$(Q)tests/cli/run.sh $(BIN) tests/cuda/no_gpu.sh

check-emulated: all $(EMULATED)/bin/kbench $(EMULATED)/lib/flopkit/kbench-cuda.so
	$(Q)PATH="$(abspath $(BIN)):$$PATH" tests/cli/run.sh $(EMULATED)/bin \
	    $(call only,$(addprefix tests/cuda/,answers.sh outputs.sh mocked.sh))

COMPUTE_SANITIZER ?= compute-sanitizer
check-gpu: all cuda ## on a GPU: test the plug-in, also under compute-sanitizer
	$(Q)$(BIN)/kbench -f axpy --backend cuda --columns device,isa --format csv
	$(Q)$(COMPUTE_SANITIZER) --version
	$(Q)status=0; \
	tests/cli/run.sh $(BIN) $(addprefix tests/cuda/,answers.sh outputs.sh large.sh) || status=1; \
	for tool in memcheck racecheck initcheck synccheck; do echo "$$tool:"; \
	    SANITIZER='$(COMPUTE_SANITIZER)' SANITIZER_TOOL=$$tool \
	        tests/cli/run.sh $(BIN) tests/cuda/answers.sh || status=1; \
	done; exit $$status
