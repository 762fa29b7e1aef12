/* Takes bytes through one of svgtrace's readers, and on to a picture or the events table. */
#ifndef TESTS_FUZZ_SVGTRACE_DRIVE_H
#define TESTS_FUZZ_SVGTRACE_DRIVE_H

#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* With `format` NULL, the content chooses the reader. The size chooses the options. */
static inline int drive(const Format *format, const char *chart, const uint8_t *data, size_t size)
{
    Settings settings = DEFAULT_SETTINGS;
    settings.chart = chart;
    settings.all = size % 2;
    settings.common.format = size % 5 == 0 && !chart ? "csv" : NULL;
    settings.from_ns = size % 7 == 0 && !chart ? 1000 : NO_TIME;
    Input input;
    Output *output = output_open("/dev/null");
    Job job = job_start(&settings, output);
    if (input_open_memory(&input, "fuzz", (Str){(const char *)data, size})) {
        const Formats only = {&format, 1, "one format"};
        job_read(&job, format ? &only : &svgtrace_formats, &input);
    }
    input_close(&input);
    job.any_good = true;
    job_finish(&job);
    output_close(output);
    return 0;
}

#endif
