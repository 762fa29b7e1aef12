/* flopsum on CP2K logs, through to each of its outputs.
 * Seeds: fixtures/cp2k/invented_*.out
 */
#include "tools/flopsum/counters/counters.h"
#include "tools/flopsum/subject.h"

static const struct {
    const char *format, *by, *scaling;
    bool timers, baseline, merged;
} modes[] = {
    {.format = "text"},
    {.format = "csv", .by = "version,wall_s,backend"},
    {.format = "dbcsr"},
    {.format = "dbcsr", .merged = true},
    {.format = "html", .by = "run", .merged = true},
    {.format = "text", .baseline = true},
    {.format = "text", .timers = true, .merged = true},
    {.format = "text", .timers = true, .baseline = true},
    {.format = "text", .scaling = "ranks"},
};

static Tally *read_log(Gathering *gathering, Str bytes)
{
    Input input;
    Tally *tally = NULL;
    if (input_open_memory(&input, "fuzz", bytes) && input_ends_in_head(&input) &&
        table_peek_kind(&input) == NULL)
        tally = gather_input(gathering, &input);
    input_close(&input);
    return tally;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const size_t mode = size % COUNT_OF(modes);
    Request request = {.common = {.top = -1, .format = modes[mode].format},
                       .by = modes[mode].by,
                       .scaling = modes[mode].scaling,
                       .threshold_pct = 5};
    *(bool *)counters_subject.options[0].target = modes[mode].timers;
    Gathering gathering = {.request = &request};
    Tally *tally = read_log(&gathering, (Str){data, size}), *other = NULL;
    if (tally && (modes[mode].baseline || modes[mode].merged))
        other = read_log(&gathering, (Str){data, size});
    if (modes[mode].merged)
        tally = gather_absorb(&gathering, tally, other);
    if (tally) {
        Output *output = output_open("/dev/null");
        gathering_answer(&gathering, tally, modes[mode].baseline ? other : NULL, output);
        output_close(output);
    }
    tally_free(&gathering, modes[mode].merged ? NULL : other);
    tally_free(&gathering, tally);
    gathering_free(&gathering);
    return 0;
}
