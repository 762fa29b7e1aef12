/* flopsum on results, through to each of its views. The baseline is the start of the input.
 * Seeds: tests/fuzz/flopsum/results/[a-z]*
 */
#include "tools/flopsum/results/results.h"
#include "tools/flopsum/subject.h"

static const struct {
    const char *flag;
    bool baseline;
} modes[] = {{"strict", false},  {"cases", false},  {"flagged", false}, {"strict", true},
             {"history", false}, {"history", true}, {"history", false}};

static void choose_options(const char *flag, bool peaks)
{
    for (size_t i = 0; i < results_subject.option_count; i++) {
        const Option *option = &results_subject.options[i];
        if (!option->value)
            *(bool *)option->target = strcmp(option->name, flag) == 0;
        else if (str_starts(str_of(option->name), "peak"))
            *(double *)option->target = peaks ? 500 : 0;
    }
}

static Tally *read_results(Gathering *gathering, Str bytes)
{
    Input input;
    Tally *tally = NULL;
    if (input_open_memory(&input, "fuzz", bytes) && input_ends_in_head(&input) &&
        (table_peek_kind(&input) == &results_table || table_peek_kind(&input) == &results_summary))
        tally = gather_input(gathering, &input);
    input_close(&input);
    return tally;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const size_t mode = size % COUNT_OF(modes);
    const bool compares = modes[mode].baseline;
    Request request = {.common = {.top = -1,
                                  .format = size % 3                             ? NULL
                                            : size % 5 || mode == 1 || mode == 2 ? "csv"
                                                                                 : "junit",
                                  .file_count = compares ? 1 : 2,
                                  .files = (const char *[]){"a", "b"}},
                       .baseline.count = compares,
                       .threshold_pct = 5};
    request.scaling = mode == 0 && size % 4 == 1 && size % 3 ? "threads" : NULL;
    request.shaping = request.common;
    choose_options(modes[mode].flag, size % 2);
    Gathering gathering = {.request = &request};
    Str start = {data, size * 3 / 4};
    while (start.n && start.p[start.n - 1] != '\n')
        start.n--;
    Tally *tally = read_results(&gathering, (Str){data, size});
    Tally *other = tally ? read_results(&gathering, start) : NULL;
    if (!compares) {
        tally = gather_absorb(&gathering, tally, other);
        other = NULL;
    }
    if (tally && (other || !compares)) {
        Output *output = output_open("/dev/null");
        gathering_answer(&gathering, tally, other, output);
        output_close(output);
    }
    tally_free(&gathering, other);
    tally_free(&gathering, tally);
    gathering_free(&gathering);
    return 0;
}
