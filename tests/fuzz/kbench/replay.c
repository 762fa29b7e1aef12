/* The reader of --replay. Every case that it gives must be one that can be sized and labelled.
 *
 * Seeds: tests/cli/kbench/[a-z]*.csv
 */
#include "tools/kbench/replay.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Str bytes = {(const char *)data, size};
    if (memchr(data, '/', size)) /* a matrix column could name any file */
        return 0;
    const Settings settings = {0};
    Input input;
    static Matrix *matrices;
    Cases cases = {0};
    if (input_open_memory(&input, "fuzz", bytes))
        replay_read(&settings, &input, &matrices, &cases);
    for (const Case *c = cases.each; c && c < cases.each + cases.count; c++)
        if (!(operands_bytes(c) > 0) || !*case_label(c) || case_work(c).flops < NO_COUNT)
            abort();
    free(cases.each);
    input_close(&input);
    return 0;
}
