# The steps of a report. report.sh runs this in OUT/.flopkit/report, after deleting the stamp of
# each batch whose inputs have changed. No name here comes from the user.
MAKEFLAGS += --no-builtin-rules
STEP = @bash "$$FLOPKIT_STEPS/$1.sh" $2 && touch $@

BATCH_STAMPS := $(patsubst %.list,%.ok,$(wildcard batches/*.list))
SECTION_STAMPS := $(patsubst %,sections/%.ok,loops results dbcsr events other)

page.ok: $(SECTION_STAMPS) sections/baseline.ok
	$(call STEP,page)

$(SECTION_STAMPS): sections/%.ok: index.ok
	$(call STEP,section,$*)

sections/baseline.ok: index.ok
	$(call STEP,baseline)

index.ok: $(BATCH_STAMPS)
	$(call STEP,index)

batches/%.ok: batches/%.list
	$(call STEP,batch,$*)
