/* flopsum on every kind of table of our own, through to its report and its CSV.
 * Seeds: fixtures/traces/events.csv fixtures/cp2k/[a-z]*.csv tests/fuzz/flopsum/tables/[a-z]*
 */
#include "tools/flopsum/subject.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    Request request = {.common = {.top = -1, .format = size % 2 ? "csv" : NULL},
                       .threshold_pct = 5};
    Gathering gathering = {.request = &request};
    Tally *tallies[2] = {NULL, NULL};
    for (size_t i = 0; i < (size % 3 ? 1 : 2); i++) {
        Input input;
        if (input_open_memory(&input, "fuzz", (Str){data, size}) && input_ends_in_head(&input))
            tallies[i] = gather_input(&gathering, &input);
        input_close(&input);
    }
    if (tallies[0]) {
        Output *output = output_open("/dev/null");
        gathering_answer(&gathering, tallies[0], tallies[1], output);
        output_close(output);
    }
    for (size_t i = 0; i < 2; i++)
        tally_free(&gathering, tallies[i]);
    gathering_free(&gathering);
    return 0;
}
