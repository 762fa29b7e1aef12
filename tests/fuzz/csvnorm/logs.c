/* csvnorm on every format that it reads, twice over so that later columns meet a fixed sheet.
 * Seeds: fixtures/bench/[a-z]* fixtures/hipblas_syr2.txt tests/fuzz/csvnorm/logs/[a-z]*
 */
#include "tools/csvnorm/formats/formats.h"

static void read_part(Sheet *sheet, Str bytes)
{
    Input input;
    if (input_open_memory(&input, "fuzz", bytes) && input_ends_in_head(&input))
        formats_read(&csvnorm_formats, &input, sheet);
    input_close(&input);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const Common common = {.top = -1, .format = size % 4 ? "csv" : "jsonl"};
    const Str bytes = {data, size};
    Output *output = output_open("/dev/null");
    Sheet sheet;
    sheet_open(&sheet, writer_open(&common, output), true);
    read_part(&sheet, bytes);
    read_part(&sheet, str_from(bytes, size / 2));
    writer_close(sheet.writer);
    sheet_close(&sheet);
    output_close(output);
    return 0;
}
