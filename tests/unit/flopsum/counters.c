/* Merging is associative, and a printed block reads back, on random counters and logs. */
#include "tools/flopsum/counters/counters.h"
#include "tests/unit/suite.h"
#include "tools/flopsum/subject.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INPUTS = 6, ROUNDS = 40 };

typedef struct {
    const char *format, *by;
    bool total, timers;
} Job;

/* flopsum's output on these inputs. The caller frees it. */
static Buf flopsum(Job job, const Buf *inputs, size_t count)
{
    Request request = {
        .common = {.top = -1, .format = job.format}, .by = job.by, .total = job.total};
    *(bool *)counters_subject.options[0].target = job.timers;
    Gathering gathering = {.request = &request};
    Buf text = {0}, messages = {0};
    Buf *const held_before = messages_hold(&messages);
    Tally *whole = NULL;
    for (size_t i = 0; i < count; i++) {
        Input input;
        ck_assert(input_open_memory(&input, "input", buf_str(&inputs[i])));
        Tally *part = gather_input(&gathering, &input);
        ck_assert_msg(part, "%s", buf_text(&messages));
        input_close(&input);
        whole = gather_absorb(&gathering, whole, part);
    }
    const int file = memfd_create("output", 0), standard = dup(STDOUT_FILENO);
    dup2(file, STDOUT_FILENO);
    Output *output = output_open(NULL);
    for (size_t i = 0; i < request.grouping.count; i++)
        request.grouping.columns[i].found = true; /* a part may hold no log, and so no ranks */
    gathering_answer(&gathering, whole, NULL, output);
    output_close(output);
    dup2(standard, STDOUT_FILENO);
    close(standard);
    const size_t size = (size_t)lseek(file, 0, SEEK_END);
    text.n = (size_t)pread(file, buf_room(&text, size), size, 0);
    close(file);
    tally_free(&gathering, whole);
    gathering_free(&gathering);
    messages_hold(held_before);
    buf_free(&messages);
    return text;
}

/* Of any magnitude up to 10^12. */
static uint64_t random_count(uint64_t *seed)
{
    return 1 + seeded_below(seed, (uint64_t)1 << seeded_below(seed, 40));
}

static Buf random_counters(uint64_t *seed)
{
    static const uint64_t sizes[] = {5, 13, 23};
    const size_t backends = 2 + seeded_below(seed, 2);
    Buf text = {0};
    buf_put(&text, "kind,m,n,k,backend,matmuls,stacks,flops,untuned\n");
    for (size_t row = seeded_below(seed, 12); row-- > 0;) {
        const size_t backend = seeded_below(seed, backends);
        const uint64_t matmuls = random_count(seed),
                       stacks = 1 + matmuls / (1 + seeded_below(seed, 30000));
        const bool mixed = !seeded_below(seed, 6);
        buf_put(&text, mixed ? "inhomo,,," : "shape");
        for (size_t i = 0; !mixed && i < 3; i++)
            buf_printf(&text, ",%" PRIu64, sizes[seeded_below(seed, 2 + !i)]);
        buf_printf(&text, ",%s,%" PRIu64 ",%" PRIu64 ",%s,%d\n", backend_names[backend].p, matmuls,
                   stacks, mixed ? figure_count((Wide)matmuls * 650).text : "",
                   !mixed && backend == BACKEND_ACC && !seeded_below(seed, 3));
    }
    buf_printf(&text, "maxrank,,,,smm,,,%" PRIu64 ",\n", random_count(seed));
    return text;
}

static void add_random_timing(Buf *log, uint64_t *seed)
{
    buf_put(log, " SUBROUTINE CALLS ASD SELF TIME TOTAL TIME\n");
    for (size_t i = 0; i < 8; i++) {
        if (i && !seeded_below(seed, 4))
            continue;
        if (i)
            buf_printf(log, " routine_%zu", i / 2); /* names that are cut short collide */
        buf_printf(log, "%s %s 2.0", i ? "" : " CP2K", seeded_below(seed, 20) ? "12" : "*******");
        for (size_t j = 0; j < TIMES; j++)
            buf_printf(log, " %.3f", (double)(1 + seeded_below(seed, 9999999)) / 1000);
        buf_char(log, '\n');
    }
    buf_put(log, " -----\n");
}

static Buf random_log(uint64_t *seed)
{
    Buf counters = random_counters(seed), log = {0};
    Buf block = flopsum((Job){.format = "dbcsr"}, &counters, 1);
    buf_printf(&log, " GLOBAL| Total number of message passing processes %d\n",
               1 << seeded_below(seed, 2));
    if (seeded_below(seed, 5))
        buf_add(&log, buf_str(&block));
    else
        buf_put(&log, " COUNTER CPU GPU GPU%\n number of processed stacks 3 4 57.1\n"
                      " matmuls inhomo. stacks 1 0 0.0\n matmuls total 11 30 73.2\n"
                      " flops 5 x 5 x 5 2500 7500 75.0\n flops total 2600 7500 74.3\n");
    add_random_timing(&log, seed);
    buf_free(&counters);
    buf_free(&block);
    return log;
}

static void assert_same(Buf expected, Buf got)
{
    ck_assert_msg(str_equal(buf_str(&expected), buf_str(&got)), "expected\n%.1500s\ngot\n%.1500s",
                  buf_text(&expected), buf_text(&got));
    buf_free(&expected);
    buf_free(&got);
}

/* Partial summaries by the first job, merged by the second. */
static const Job splits[][2] = {
    {{.format = "csv"}, {.format = "csv"}},
    {{.format = "csv"}, {.format = "csv", .total = true}},
    {{.format = "csv", .total = true}, {.format = "csv", .total = true}},
    {{.format = "csv", .by = "ranks,m,n,k"}, {.format = "csv", .by = "ranks,m"}},
    {{.format = "csv", .by = "kind,backend"}, {.format = "csv", .by = "backend"}},
    {{.format = "csv", .timers = true}, {.format = "csv", .timers = true}},
    {{.format = "csv", .timers = true, .by = "ranks"}, {.format = "csv", .timers = true}},
    {{.format = "csv", .timers = true}, {.format = "csv", .timers = true, .total = true}},
};

START_TEST(summaries_of_parts_merge_into_the_summary_of_all)
{
    const Job first = splits[_i][0], second = splits[_i][1];
    uint64_t seed = 1 + (uint64_t)_i;
    for (size_t round = 0; round < ROUNDS; round++) {
        Buf inputs[INPUTS];
        for (size_t i = 0; i < INPUTS; i++)
            inputs[i] = first.timers || seeded_below(&seed, 3) < round % 4 ? random_log(&seed)
                                                                           : random_counters(&seed);
        const size_t a = 1 + seeded_below(&seed, 2), b = a + 1 + seeded_below(&seed, 2);
        Buf pair[] = {flopsum(first, inputs + a, b - a), flopsum(first, inputs, a)};
        /* The parts come in another order and at another depth, and one input stays raw. */
        Buf parts[] = {inputs[b], flopsum(first, inputs + b + 1, INPUTS - b - 1),
                       flopsum(first, pair, COUNT_OF(pair))};
        assert_same(flopsum(second, inputs, INPUTS), flopsum(second, parts, COUNT_OF(parts)));
        for (size_t i = 0; i < INPUTS; i++)
            buf_free(&inputs[i]);
        for (size_t i = 0; i < COUNT_OF(pair); i++) {
            buf_free(&pair[i]);
            buf_free(&parts[i + 1]);
        }
    }
}
END_TEST

START_TEST(a_block_prints_as_it_was_read)
{
    uint64_t seed = 99;
    for (size_t round = 0; round < 5 * ROUNDS; round++) {
        Buf counters[] = {random_counters(&seed), random_counters(&seed)};
        Buf block = flopsum((Job){.format = "dbcsr"}, counters, 1 + round % 2);
        Buf again = flopsum((Job){.format = "dbcsr"}, &block, 1);
        assert_same(block, again);
        buf_free(&counters[0]);
        buf_free(&counters[1]);
    }
}
END_TEST

START_TEST(printed_shares_give_small_counts_back)
{
    uint64_t seed = 7;
    for (size_t round = 0; round < 2000; round++) {
        Wide on[BACKENDS] = {0};
        float printed[PRINTED_BACKENDS];
        for (size_t i = 0; i < PRINTED_BACKENDS; i++)
            on[i] = seeded_below(&seed, 333);
        const Counter exact = counter_of_parts(on);
        for (size_t i = 0; i < PRINTED_BACKENDS; i++)
            printed[i] = strtof(figure_places(exact.pct[i], 1).text, NULL);
        Counter read;
        counter_set_shares(&read, exact.total, printed);
        ck_assert_mem_eq(read.on, exact.on, sizeof read.on);
    }
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, summaries_of_parts_merge_into_the_summary_of_all, 0,
                        (int)COUNT_OF(splits));
    tcase_add_test(tests, a_block_prints_as_it_was_read);
    tcase_add_test(tests, printed_shares_give_small_counts_back);
    return "counters";
}
