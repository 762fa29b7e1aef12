# kbench's CUDA plug-in. No other target of the build needs it, or nvcc.
NVCC ?= nvcc
NVCCFLAGS ?= -O3 -lineinfo
# Machine code for each of these compute capabilities, and PTX of the last for newer cards.
CUDA_ARCHS ?= 80 90
CUDA_PLUGIN := $(BUILD)/lib/flopkit/kbench-cuda.so
CUDA_SOURCES := $(wildcard kernels/cuda/*.cu)

have_nvcc = $(shell command -v $(NVCC))
# The folders that nvcc itself names with the flag $1: they differ from one packaging to the next.
nvcc_folders = $(filter-out %/stubs,$(realpath $(shell $(NVCC) --dryrun -shared none.o 2>&1 | \
    sed -n 's/^.. \(INCLUDES\|LIBRARIES\)=//p' | tr -d '"' | tr ' ' '\n' | sed -n 's/^$1//p')))
ALL_NVCCFLAGS = -std=c++17 -Xcompiler -fPIC,-fvisibility=hidden,-Wall,-Wextra -Xptxas --warn-on-spills $(NVCCFLAGS) \
    $(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
    $(foreach arch,$(lastword $(CUDA_ARCHS)),-gencode arch=compute_$(arch),code=compute_$(arch))

.PHONY: cuda need-nvcc
cuda: $(BIN)/kbench $(CUDA_PLUGIN) ## build kbench's GPU plug-in with nvcc

need-nvcc:
	$(if $(have_nvcc),,$(error the plug-in needs nvcc: load a CUDA module, or give NVCC=PATH))

# Rewritten only when the flags change, so that a new CUDA_ARCHS rebuilds.
$(OBJ)/kernels/cuda/flags: need-nvcc
	$(Q)mkdir -p $(@D) && echo '$(have_nvcc) $(ALL_NVCCFLAGS)' >$@.new && \
	    if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(OBJ)/kernels/cuda/%.o: kernels/cuda/%.cu $(OBJ)/kernels/cuda/flags
	$(call say,NVCC,$<)
	$(Q)$(NVCC) -I. -DFLOPKIT_VERSION='"$(VERSION)"' $(ALL_NVCCFLAGS) -MMD -MP -c -o $@ $<

# The run path finds cuBLAS and cuSPARSE with no module loaded.
$(CUDA_PLUGIN): $(CUDA_SOURCES:%.cu=$(OBJ)/%.o)
	$(call say,LINK,$@)
	$(Q)mkdir -p $(@D) && $(NVCC) $(ALL_NVCCFLAGS) -shared -o $@ $^ -lcublas -lcusparse \
	    -Xlinker --no-undefined $(patsubst %,-Xlinker -rpath=%,$(call nvcc_folders,-L))
