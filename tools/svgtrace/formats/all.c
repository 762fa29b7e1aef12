#include "tools/svgtrace/formats/all.h"

#include "lib/message.h"

/* Files from the same profilers that hold no timeline, by two words that they contain. */
static const struct {
    const char *word, *other_word, *advice;
} near_misses[] = {
    {"KernelName", "gpu-id", "this rocprof run has no time stamps: run it with --timestamp on"},
    {"TotalDurationNs", "Calls",
     "this is rocprof's summary, which has no timeline: give the kernel trace or results.csv"},
    {"Time(%)", "Calls",
     "this is nvprof's summary, which has no timeline: run nvprof --print-gpu-trace --csv"},
    {"Time (%)", "Total Time",
     "this is an nsys summary, which has no timeline: run nsys stats --report cuda_gpu_trace "
     "--format csv"},
    {"%EventDef", "%EndEventDef", "this is a raw Paje trace: convert it with pj_dump FILE"},
    {"SQLite format 3", "",
     "this is a database: export it as CSV, with rocpd convert or nsys stats"},
};

static bool explain(Input *input, void *job)
{
    const Str head = str_trim(input_head(input));
    if (str_starts(head, "{"))
        return chrome_format.read(input, job);
    for (size_t i = 0; i < COUNT_OF(near_misses); i++)
        if (str_contains(head, near_misses[i].word) &&
            str_contains(head, near_misses[i].other_word))
            return fail_at(input->name, 0, "%s", near_misses[i].advice);
    return fail_unknown_format(input, svgtrace_formats.description);
}

static const Format unknown_format = {"unknown", NULL, explain};

static const Format *const formats[] = {
    &chrome_format,  &magma_format,  &slate_format,  &pj_dump_format,
    &events_format,  &table_format,  &nsys_format,   &rocprofv3_format,
    &rocprof_format, &nvprof_format, &starvz_format, &unknown_format,
};

const Formats svgtrace_formats = {
    formats, COUNT_OF(formats),
    "Chrome trace JSON, the CSV traces of rocprof, nsys, nvprof, pj_dump and StarVZ, the SVG of "
    "MAGMA and SLATE, and flopkit's own tables (loopfilt FILE | svgtrace, csvnorm FILE | svgtrace, "
    "flopsum --format csv FILE | svgtrace)"};
