# tests/browser/test_*.py drive headless Chromium. Set CHROMIUM if it is not on PATH.
.PHONY: check-browser
check-browser: all ## test the pictures and pages in headless Chromium
	$(Q)PATH='$(abspath $(BIN))':"$$PATH" PYTHONPATH=tests/browser python3 -B -m unittest \
	    $(basename $(notdir $(call only,$(wildcard tests/browser/test_*.py))))
