/* The log reader: cuts, and landmarks at every place in a scan and in a block of input. */
#include "tools/flopsum/formats/cp2k.h"
#include "lib/base/message.h"
#include "tests/unit/suite.h"

static const char log_text[] = " CP2K| version string:   CP2K version 8.2\n"
                               " -    DBCSR STATISTICS   -\n"
                               " COUNTER  TOTAL  BLAS  SMM  ACC\n"
                               " flops  5 x  5 x  5    2500   0.0%  100.0%  0.0%\n"
                               " flops inhomo. stacks     0   0.0%    0.0%  0.0%\n"
                               " flops total   2.500000E+03   0.0%  100.0%  0.0%\n"
                               " matmuls inhomo. stacks   0   0.0%    0.0%  0.0%\n"
                               " matmuls total           10   0.0%  100.0%  0.0%\n"
                               " number of processed stacks 1 0.0%  100.0%  0.0%\n"
                               " average stack size           0.0    10.0   0.0\n"
                               " SUBROUTINE  CALLS  ASD  SELF TIME  TOTAL TIME\n"
                               "   MAXIMUM  AVERAGE  MAXIMUM  AVERAGE  MAXIMUM\n"
                               " CP2K  1  1.0  0.125  0.125  7.250  7.500\n"
                               " mp_sum_d  9  2.0  1.125  1.250  1.125  1.250\n"
                               " ----------------------------------------"
                               "---------------------------------------\n";

typedef struct {
    bool ok;
    size_t runs, routines;
    int64_t flops;
    bool versioned;
    Buf messages;
} Outcome;

static bool take(void *job, const Cp2kRun *run, bool last)
{
    (void)last;
    Outcome *outcome = job;
    outcome->runs++;
    outcome->routines += run->routine_count;
    outcome->flops += run->statistics.totals[LINE_FLOPS].total;
    outcome->versioned = str_is(figure_str(&run->facts[FACT_VERSION]), "8.2");
    return true;
}

static Outcome read_text(Str text)
{
    Outcome outcome = {0};
    Input input;
    Cp2kReading reading = {take, &outcome, true, 0};
    Buf *const held_before = messages_hold(&outcome.messages);
    outcome.ok = input_open_memory(&input, "log", text) && cp2k_read(&input, &reading);
    messages_hold(held_before);
    input_close(&input);
    return outcome;
}

START_TEST(a_cut_inside_a_table_is_reported)
{
    const Str whole = str_of(log_text);
    const size_t block_start = str_find(whole, "STATISTICS") + strlen("STATISTICS");
    const size_t block_end = str_find(whole, "\n SUBROUTINE");
    const size_t timing_start = str_find(whole, "SELF TIME") + strlen("SELF TIME");
    const size_t timing_end = str_find(whole, "-------") + 1;
    for (size_t size = block_start; size <= whole.n; size++) {
        Outcome outcome = read_text(str_head(whole, size));
        const bool inside = size < block_end || (size >= timing_start && size < timing_end);
        ck_assert_msg(outcome.ok == !inside, "cut at byte %zu", size);
        ck_assert(str_contains(buf_str(&outcome.messages), "looks unfinished") == inside);
        ck_assert_int_eq(outcome.flops, inside ? 0 : 2500);
        buf_free(&outcome.messages);
    }
}
END_TEST

START_TEST(a_run_is_found_wherever_it_lies)
{
    Buf text = {0};
    for (size_t shift = 0; shift < sizeof log_text; shift += shift < 2 * SCAN_WIDTH ? 1 : 7) {
        text.n = 0;
        buf_repeat(&text, '\n', INPUT_BLOCK - shift);
        buf_put(&text, log_text);
        Outcome outcome = read_text(buf_str(&text));
        ck_assert(outcome.ok && outcome.versioned);
        ck_assert_uint_eq(outcome.runs, 1);
        ck_assert_uint_eq(outcome.routines, 2);
        ck_assert_int_eq(outcome.flops, 2500);
        buf_free(&outcome.messages);
    }
    buf_free(&text);
}
END_TEST

START_TEST(skipped_lines_are_counted)
{
    Buf text = {0};
    for (size_t i = 0; i < 30000; i++)
        buf_put(&text, i % 100 ? " MD| Step number\n" : " TIME STEP\n\n");
    buf_put(&text, " COUNTER TOTAL BLAS SMM ACC\n flops 5 x 5\n");
    Outcome outcome = read_text(buf_str(&text));
    ck_assert(str_contains(buf_str(&outcome.messages), "log:30302: "));
    buf_free(&outcome.messages);
    buf_free(&text);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, a_cut_inside_a_table_is_reported);
    tcase_add_test(tests, a_run_is_found_wherever_it_lies);
    tcase_add_test(tests, skipped_lines_are_counted);
    return "cp2k";
}
