.PHONY: bench-gpu
bench-gpu: all cuda ## on a GPU: time the plug-in's kernels beside cuBLAS and cuSPARSE
	$(Q)PATH="$(abspath $(BIN)):$$PATH" python3 tests/bench/gpu/gpu_targets.py $(BUILD)/bench/gpu
