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
    static Wanted columns[3];
    if (chart && strcmp(chart, "xy") == 0) {
        const Str names[] = {STR("n"), STR("time_us"), STR("function")};
        for (size_t i = 0; i < 3; i++)
            columns[i] = (Wanted){names[(i + size) % 3], "--x", false};
        settings.x_typed = settings.y_typed = "column";
        settings.x = (Grouping){columns, 1};
        settings.y = (Grouping){columns + 1, 1};
        settings.series = (Grouping){columns + 2, size % 2};
    } else {
        settings.chart = chart;
    }
    settings.responsive = size % 4 == 0;
    settings.limits.peak_gbps = size % 8 < 3 ? 500 : 0;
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
