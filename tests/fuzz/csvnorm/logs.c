/* csvnorm on every format that it reads, twice over so that later columns meet a fixed table.
 * Seeds: fixtures/bench/[a-z]* fixtures/flawed/[a-z]* tests/fuzz/csvnorm/logs/[a-z]*
 */
#include "tools/csvnorm/formats/formats.h"

static void read_part(Str bytes)
{
    Input input;
    if (input_open_memory(&input, "fuzz", bytes) && input_ends_in_head(&input) &&
        !formats_read(&csvnorm_formats, &input, NULL))
        writer_discard(tidy.writer);
    input_close(&input);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    static Rename renames[] = {{.from.name = STR_INIT("size"), .to = STR_INIT("n")},
                               {.from.name = STR_INIT("alpha"), .to = STR_INIT("time_s")}};
    const Common common = {.top = -1, .format = size % 4 ? "csv" : "jsonl"};
    const Str bytes = {data, size};
    Output *output = output_open("/dev/null");
    tidy.renames = renames;
    tidy.rename_count = size % 5 ? 0 : COUNT_OF(renames);
    tidy_start(writer_open(&common, output), true);
    read_part(bytes);
    read_part(str_from(bytes, size / 2));
    writer_close(tidy.writer);
    output_close(output);
    return 0;
}
