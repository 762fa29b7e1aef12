/* What loopfilt's fuzz targets share: one input through a reader, under varying options. */
#ifndef TESTS_FUZZ_LOOPFILT_TARGET_H
#define TESTS_FUZZ_LOOPFILT_TARGET_H

#include "tools/loopfilt/stream.h"

static inline int fuzz_reader(bool (*read)(Input *, Stream *), const char *data, size_t size)
{
    Selection selection = SELECT_ALL;
    Common common = {.top = size % 5 == 1 ? 2 : -1, .format = size % 7 ? "csv" : "table"};
    selection.gain = size % 3 == 1 ? &remedies[size % REMEDY_COUNT] : NULL;
    selection.cumulative = size % 4 == 1 ? 80 : NAN;
    selection.total_time = size % 8 > 4 ? 10 : NAN;
    selection.min_cov = size % 11 == 1 ? 1 : NAN;
    selection.watch_serial = size % 2;
    Output *output = output_open("/dev/null");
    Stream *stream = stream_open(&selection, &common, output);
    Input input;
    if (input_open_memory(&input, "fuzz", (Str){data, size}) && input_ends_in_head(&input))
        read(&input, stream);
    input_close(&input);
    stream_close(stream);
    output_close(output);
    return 0;
}

#endif
