#include "tools/csvnorm/formats/formats.h"

#include "lib/csv/table.h"
#include "lib/io/prefix.h"

#include <pthread.h>

#define LIST_PRODUCER(name) &(name),
static const Producer *const producers[] = {EACH_PRODUCER(LIST_PRODUCER)};

/* By the hash of four bytes, a bit for each producer with a clue that starts so; and by that of a
 * line's start, a bit for each with a clue that ends so. */
enum { HASH_BITS = 16 };
static uint16_t hints[1 << HASH_BITS], ends[1 << HASH_BITS];
_Static_assert(COUNT_OF(producers) <= 16, "each producer has a bit");
static pthread_once_t indexed = PTHREAD_ONCE_INIT;

static inline size_t hash_fold(const char *p)
{
    uint32_t word;
    memcpy(&word, p, sizeof word);
    return (word | 0x20202020U) * 0x9E3779B1U >> (32 - HASH_BITS);
}

/* Of up to four letters, or else of one byte. */
static size_t hash_start(Str text)
{
    char start[4] = {*text.p};
    for (size_t i = 1;
         i < sizeof start && i < text.n && is_letter(start[i - 1]) && is_letter(text.p[i]); i++)
        start[i] = text.p[i];
    return hash_fold(start);
}

static void index_clues(void)
{
    for (size_t i = 0; i < COUNT_OF(producers); i++) {
        for (const char *const *clue = producers[i]->clues; *clue; clue++) {
            hints[hash_fold(*clue)] |= (uint16_t)(1U << i);
            for (const char *end = *clue + 1; *end && (*clue)[4]; end++)
                ends[hash_start(str_of(end))] |= (uint16_t)(1U << i);
        }
    }
}

/* A bit for each producer that the line may open. One pass clears most build output. */
static uint32_t hinted_at(Str line)
{
    pthread_once(&indexed, index_clues);
    uint32_t hinted = 0;
    for (size_t at = 0; at + 4 <= line.n; at++)
        hinted |= hints[hash_fold(line.p + at)];
    return hinted;
}

const Producer *producer_opened(Str line, const Producer *current, unsigned signs)
{
    for (uint32_t hinted = hinted_at(line); hinted; hinted &= hinted - 1) {
        const Producer *producer = producers[scan_lowest(hinted)];
        if (producer != current && producer->opens(line) & signs)
            return producer;
    }
    return NULL;
}

static bool tears(Str above, Str line, const char *clue)
{
    for (const char *end = clue + 1; *end && clue[4]; end++) {
        if (to_lower(*end) != to_lower(*line.p) || !str_starts_fold(line, end) ||
            find_fold(above, clue) < above.n)
            continue;
        const size_t n = strlen(end);
        const Str start = str_trim((Str){clue, (size_t)(end - clue)});
        const bool in_word = n < line.n && is_letter(end[n - 1]) && is_letter(line.p[n]);
        for (size_t i = 0; !in_word && start.n && i + start.n < above.n; i++)
            if ((!i || !is_letter(above.p[i - 1])) &&
                str_equal_fold((Str){above.p + i, start.n}, start))
                return has_prose(above);
    }
    return false;
}

bool tears_clue(Str above, Str line)
{
    pthread_once(&indexed, index_clues);
    for (uint32_t hinted = line.n ? ends[hash_start(line)] : 0; hinted; hinted &= hinted - 1)
        for (const char *const *clue = producers[scan_lowest(hinted)]->clues; *clue; clue++)
            if (tears(above, line, *clue))
                return true;
    return false;
}

/* What an input holds: a log, a table, or if neither is near its start, perhaps a log further on.
 */
typedef struct {
    const Producer *producer;
    bool lists_calls, is_table;
    TableStart table;
} Contents;

/* A line with the cells of a results table belongs to it, whatever its text. */
static bool is_in_table(const Header *results, Str line)
{
    uint32_t starts[CSV_STARTS];
    return results &&
           csv_split(line, results->separator, starts).cells ==
               results->names.count + results->trailing_separator + results->markdown * 2U;
}

/* Commands that each met an error are a failed sweep, not a list of calls. */
static Contents find_log(const Input *input, const Header *results)
{
    Contents found = {0};
    const Producer *caller = NULL;
    Prefixes prefixes = {0};
    size_t calls = 0, complaints = 0;
    uint64_t number = 0;
    for (Str rest = input_head(input); rest.n && (!found.producer || found.lists_calls);) {
        const Str whole = str_line(&rest),
                  line = str_trim(without_prefixes(&prefixes, whole, ++number));
        const Producer *producer = is_in_table(results, whole)
                                       ? NULL
                                       : producer_opened(line, NULL, OPENS_FILE | OPENS_CALLS);
        const unsigned signs = producer ? producer->opens(line) : 0;
        if (signs & OPENS_FILE)
            found = (Contents){producer, signs & OPENS_CALLS, false, {0}};
        caller = signs == OPENS_CALLS && !calls++ ? producer : caller;
    }
    buf_free(&prefixes.scratch);
    for (Str rest = input_head(input); !found.producer && rest.n && complaints < calls;)
        complaints += is_complaint(str_line(&rest));
    return !found.producer && !results && complaints < calls ? (Contents){caller, true, false, {0}}
                                                             : found;
}

static Contents contents_of(const Input *input)
{
    Header results;
    const bool has_results = table_peek(input, is_results_header, &results);
    Contents found = find_log(input, has_results ? &results : NULL);
    if (has_results)
        header_free(&results);
    found.table.is_results = has_results;
    found.is_table = !found.producer && (has_results || delimited_find(input, &found.table) ||
                                         aligned_find(input, &found.table));
    return found;
}

static bool read_any(Input *input, void *job)
{
    const Contents found = contents_of(input);
    (void)job;
    return !found.is_table   ? log_read(input, found.producer, found.lists_calls)
           : found.table.gap ? aligned_read(input, found.table)
                             : delimited_read(input, found.table);
}

Detected detect_results(Input *input, const void *unused)
{
    Contents found = contents_of(input);
    (void)unused;
    if (found.is_table)
        return (Detected){found.table.is_results ? "results" : NULL, "results"};
    /* A log may lie below any amount of build output, but not in a core dump or a trace. */
    const Str head = str_trim(input_head(input));
    const bool goes_on = !input_ends_in_head(input) && head.n && !memchr(head.p, '\0', head.n) &&
                         *head.p != '<' && !str_contains(str_head(head, 64), "{");
    Prefixes prefixes = {0};
    for (Str line; goes_on && !found.producer && input_line(input, &line);)
        found.producer = producer_opened(str_trim(without_prefixes(&prefixes, line, input->line)),
                                         NULL, OPENS_FILE);
    buf_free(&prefixes.scratch);
    return (Detected){found.producer ? found.producer->name : NULL, "results"};
}

static const Format *const any_format[] = {&(const Format){.name = "table", .read = read_any}};
const Formats csvnorm_formats = {any_format, 1, "header that csvnorm can tell"};
