#include "lib/tables/match.h"

#include "lib/base/date.h"
#include "lib/io/blocks.h"

/* Every distinct pair of a column and a value is a Cell, and from here on rows are lists of their
 * numbers. The samples are arranged into cases by the columns that count so far. If another column
 * turns out to be swept, it counts too, and they are arranged again. */

enum { MOST_SWEPT = 16, NAMES_LISTED = 8, WORTH_THREADS = 100000 };
#define NONE 0                      /* the empty cell */
#define IN_NAME ((uint32_t)1 << 31) /* marks a cell of a key */

/* How a column's values behave within the present cases. */
typedef struct {
    bool varies;
    uint64_t compared, returned; /* values in neighbouring runs, and those that both runs have */
    /* In the run numbered `visit`, and in the one before it. */
    uint32_t visit, rows, values, old_values, last_visit, last_values;
    bool last_varies;
} Evidence;

typedef struct {
    uint32_t place; /* its earliest in a row */
    uint32_t slot;  /* in a key, plus 1; 0 if it does not count */
    size_t values, words, round_numbers;
    double largest;
    bool is_core, is_swept, is_axis, is_shown;
    bool counts; /* besides these: a standard parameter, or for a series its variant */
    Evidence evidence;
} Column;

typedef struct {
    uint32_t column, rank, visit;
    uint32_t function, type; /* for a function's name: the cells that it stands for, once known */
} Cell;

typedef struct {
    uint32_t *each;
    size_t count, capacity;
} Ids;

typedef struct Matcher {
    const Cases *cases;
    MatchRule rule;
    Groups columns; /* of Column; the first are case_columns */
    Groups cells;   /* of Cell; the key is the column's number, then the value */
    Ids lists;      /* the cells of each problem and then of each context, each ended by NONE */
    size_t *list_starts, problem_count;
    uint32_t *by_run; /* the samples' numbers, in the order of their runs; NULL if they are so */
    uint32_t visit;
    /* The arrangement. A key has a cell for each of `slots`, whose last `axes` are axes. */
    Ids slots;
    size_t axes;
    uint32_t *keys, *key_of; /* the second by case or series */
    Sample *samples;
    size_t *starts;   /* of each case's samples */
    uint32_t *firsts; /* of each series' cases; NULL without axes */
    Ids shown_columns;
    Grid shown; /* names them */
    Buf scratch;
} Matcher;

static inline void ids_add(Ids *ids, uint32_t id)
{
    RESERVE(ids->each, ids->capacity, ids->count + 1);
    ids->each[ids->count++] = id;
}

static inline Cell *cell_at(const Matcher *matcher, uint32_t id)
{
    return (Cell *)(void *)matcher->cells.totals + (id & ~IN_NAME);
}

static inline Column *column_at(const Matcher *matcher, size_t id)
{
    return (Column *)(void *)matcher->columns.totals + id;
}

static Str value_of(const Matcher *matcher, uint32_t cell)
{
    return str_from(groups_key(&matcher->cells, cell & ~IN_NAME), sizeof cell);
}

enum { PROBLEM, CONTEXT, PARTS };
static inline const uint32_t *list_of(const Matcher *matcher, size_t part, size_t id)
{
    return matcher->lists.each +
           matcher->list_starts[part == CONTEXT ? matcher->problem_count + id : id];
}

static inline const uint32_t *cells_of(const Matcher *matcher, const Sample *sample, size_t part)
{
    return list_of(matcher, part, part == CONTEXT ? sample->context : sample->problem);
}

/* People choose 0.125, 384, 17 and 1e-6, while instruments give 61.27 and 1834212: without
 * their factors of 2 and 5, the digits of the first make less than 100. */
static bool is_round(Decimal number)
{
    int64_t digits = number.digits == (int64_t)number.digits ? (int64_t)number.digits : INT64_MAX;
    while (digits && (digits % 2 == 0 || digits % 5 == 0))
        digits /= digits % 2 ? 5 : 2;
    return digits > -100 && digits < 100;
}

static uint32_t enter_cell(Matcher *matcher, uint32_t column, Str value)
{
    if (!value.n)
        return NONE;
    matcher->scratch.n = 0;
    buf_add(&matcher->scratch, (Str){(const char *)&column, sizeof column});
    buf_add(&matcher->scratch, value);
    const size_t known = groups_count(&matcher->cells);
    const uint32_t id = groups_id(&matcher->cells, buf_str(&matcher->scratch));
    if (id == known) {
        cell_at(matcher, id)->column = column;
        column_at(matcher, column)->values++;
        Decimal number;
        const bool is_number = decimal_parse(value, &number);
        column_at(matcher, column)->words += !is_number && !date_parse(value, &(int64_t){0});
        column_at(matcher, column)->largest = fmax(column_at(matcher, column)->largest,
                                                   is_number ? decimal_double(number) : INFINITY);
        column_at(matcher, column)->round_numbers += is_number && is_round(number);
    }
    return id;
}

static uint32_t enter_column(Matcher *matcher, Str name)
{
    const int standard = names_find(NAMES(case_columns), name);
    return groups_id(&matcher->columns, standard == NO_COLUMN ? name : case_columns[standard]);
}

static void enter_columns(Matcher *matcher)
{
    const MatchRule rule = matcher->rule;
    /* More nodes bring more ranks. */
    const char *variants = rule.axes && str_is_fold(str_of(rule.axes), "nodes")
                               ? "machine device impl threads"
                               : "machine device impl threads ranks";
    for (size_t i = 0; i < CASE_COLUMNS; i++) {
        Column *column = groups_at(&matcher->columns, case_columns[i]);
        column->is_core = !rule.match && i < FIRST_VARIANT;
        column->counts = !rule.match &&
                         (rule.axes ? str_among(case_columns[i], variants) : i >= FIRST_PARAMETER);
    }
    for (size_t i = 0; rule.match && i < rule.match->count; i++) {
        const uint32_t id = enter_column(matcher, rule.match->columns[i].name);
        column_at(matcher, id)->is_core = true;
    }
    for (Str rest = str_of(rule.axes ? rule.axes : ""); rest.n;) {
        const uint32_t id = enter_column(matcher, str_word(&rest));
        column_at(matcher, id)->is_axis = true;
    }
    groups_id(&matcher->cells, STR("\0\0\0\0")); /* NONE */
}

/* Of a column that is also a key in `extra`, the first value stands. */
static void list_cell(Matcher *matcher, uint32_t cell)
{
    uint32_t *visit = &column_at(matcher, cell_at(matcher, cell)->column)->evidence.visit;
    if (cell == NONE || *visit == matcher->visit)
        return;
    *visit = matcher->visit;
    ids_add(&matcher->lists, cell);
}

static void read_list(Matcher *matcher, Str list, Buf *spelling)
{
    uint32_t name = NONE;
    matcher->visit++;
    for (uint32_t place = 1; list.n; place++) {
        const CaseCell cell = case_cell_take(&list);
        const uint32_t id = cell.column == CASE_OTHER ? groups_id(&matcher->columns, cell.name)
                                                      : (uint32_t)cell.column;
        Column *column = column_at(matcher, id);
        column->place = column->place && column->place < place ? column->place : place;
        if (id == CASE_FUNCTION)
            name = name ? name : enter_cell(matcher, id, cell.value);
        else
            list_cell(matcher, enter_cell(matcher, id,
                                          id == CASE_TYPE ? spell_type(cell.value) : cell.value));
    }
    if (name && !cell_at(matcher, name)->function) {
        const TypedName spelt = spell_routine(value_of(matcher, name), STR(""), spelling);
        const uint32_t function = enter_cell(matcher, CASE_FUNCTION, spelt.function);
        const uint32_t type = enter_cell(matcher, CASE_TYPE, spelt.type);
        *cell_at(matcher, name) = (Cell){CASE_FUNCTION, .function = function, .type = type};
    }
    list_cell(matcher, cell_at(matcher, name)->function);
    list_cell(matcher, cell_at(matcher, name)->type);
}

/* The last `depth` parts of a log's path, as it is called before it is gzipped. */
static Str log_name(Str path, size_t depth)
{
    size_t start = path.n;
    while (start && (path.p[start - 1] != '/' || --depth))
        start--;
    path = str_from(path, start);
    return str_head(path, path.n - (str_ends(path, ".gz") ? strlen(".gz") : 0));
}

/* The fewest parts that keep apart the unnamed logs of each run. With 1, before/a.log is the
 * partner of after/a.log. */
static size_t log_depth(const Cases *cases, const uint32_t *runs)
{
    enum { MOST_PARTS = 16 };
    size_t depth = 0;
    Buf key = {0};
    for (bool clash = true; clash && depth < MOST_PARTS;) {
        Groups paths = {.size = sizeof(Str)};
        clash = false;
        depth++;
        for (size_t i = 0; i < groups_count(&cases->contexts) && !clash; i++) {
            const Context context = cases_context(cases, i);
            if (!context.facts.is_unnamed)
                continue;
            const Str whole = log_name(context.source, SIZE_MAX);
            buf_set(&key, (Str){(const char *)&runs[i], sizeof *runs});
            buf_add(&key, log_name(whole, depth));
            bool is_new;
            Str *path = groups_enter(&paths, buf_str(&key), &is_new);
            clash = !is_new && !str_equal(*path, whole);
            *path = whole;
        }
        groups_free(&paths);
    }
    buf_free(&key);
    return depth;
}

static void read_lists(Matcher *matcher, const uint32_t *runs)
{
    const Cases *cases = matcher->cases;
    const size_t problems = matcher->problem_count = groups_count(&cases->problems);
    const size_t count = problems + groups_count(&cases->contexts), depth = log_depth(cases, runs);
    Buf spelling = {0};
    matcher->list_starts = allocate(count, sizeof *matcher->list_starts);
    for (size_t i = 0; i < count; i++) {
        const Context context = i < problems ? (Context){.cells = groups_key(&cases->problems, i)}
                                             : cases_context(cases, i - problems);
        matcher->list_starts[i] = matcher->lists.count;
        read_list(matcher, context.cells, &spelling);
        if (context.facts.is_unnamed)
            list_cell(matcher, enter_cell(matcher, CASE_SOURCE, log_name(context.source, depth)));
        ids_add(&matcher->lists, NONE);
    }
    buf_free(&spelling);
}

static int earlier_run(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    const int order = a->in_baseline != b->in_baseline
                          ? b->in_baseline - a->in_baseline
                          : str_compare_natural(a->machine, b->machine);
    return order ? order : (a->date > b->date) - (a->date < b->date);
}

static void find_runs(Matching *matching)
{
    const Cases *cases = matching->cases;
    const size_t count = groups_count(&cases->contexts);
    Groups runs = {.size = sizeof(Run)};
    matching->run_of = allocate(count, sizeof *matching->run_of);
    for (size_t i = 0; i < count; i++) {
        const Context context = cases_context(cases, i);
        const Str machine = !cases->is_dated    ? STR("")
                            : context.machine.n ? context.machine
                                                : context.device;
        const int64_t start[] = {context.facts.in_baseline, context.date};
        buf_set(&runs.scratch, (Str){(const char *)start, sizeof start});
        buf_add(&runs.scratch, machine);
        matching->run_of[i] = groups_id(&runs, buf_str(&runs.scratch));
        *(Run *)groups_totals(&runs, matching->run_of[i]) =
            (Run){machine, context.date, context.facts.in_baseline};
    }
    matching->run_count = groups_count(&runs);
    uint32_t *order = groups_order(&runs, earlier_run),
             *ranks = allocate(matching->run_count, sizeof *ranks);
    matching->runs = allocate(matching->run_count, sizeof(Run));
    for (uint32_t rank = 0; rank < matching->run_count; rank++) {
        ranks[order[rank]] = rank;
        matching->runs[rank] = *(Run *)groups_totals(&runs, order[rank]);
    }
    for (size_t i = 0; i < count; i++)
        matching->run_of[i] = ranks[matching->run_of[i]];
    free(order);
    free(ranks);
    groups_free(&runs);
}

/* Puts the numbers in `order`, or if that is NULL those below `count`, in the order of their
 * ranks, and otherwise as they were. Returns a new array, and frees `order`. */
static uint32_t *sort_by_rank(uint32_t *order, size_t count, const uint32_t *ranks,
                              size_t rank_count)
{
    uint32_t *sorted = reallocate(NULL, count, sizeof *sorted),
             *next = allocate(rank_count + 1, sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[ranks[i] + 1]++;
    for (size_t rank = 1; rank < rank_count; rank++)
        next[rank] += next[rank - 1];
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = order ? order[i] : (uint32_t)i;
        sorted[next[ranks[id]]++] = id;
    }
    free(next);
    free(order);
    return sorted;
}

static int by_value(const void *left, const void *right, void *matcher)
{
    return str_compare_natural(value_of(matcher, *(const uint32_t *)left),
                               value_of(matcher, *(const uint32_t *)right));
}

/* Axes come last, so that a series' cases are neighbours. */
static int by_showing(const void *left, const void *right, void *context)
{
    const Matcher *matcher = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    if (column_at(matcher, a)->is_axis != column_at(matcher, b)->is_axis)
        return column_at(matcher, a)->is_axis ? 1 : -1;
    const Str x = groups_key(&matcher->columns, a), y = groups_key(&matcher->columns, b);
    for (size_t i = 0; matcher->rule.match && i < matcher->rule.match->count; i++) {
        const Str pair[] = {x, y};
        const int first = names_find(NAMES(pair), matcher->rule.match->columns[i].name);
        if (first != NO_COLUMN)
            return 2 * first - 1;
    }
    return a < CASE_COLUMNS || b < CASE_COLUMNS ? (a > b) - (a < b) : str_compare(x, y);
}

/* Gives a slot to each column that counts and has values, and ranks those, so that ordering keys
 * compares no text. The empty cell comes last. */
static void choose_slots(Matcher *matcher)
{
    Ids *slots = &matcher->slots, cells = {0};
    slots->count = matcher->axes = 0;
    for (uint32_t id = 0; id < groups_count(&matcher->columns); id++) {
        const Column *column = column_at(matcher, id);
        if (column->values &&
            (column->counts || column->is_core || column->is_swept || column->is_axis)) {
            ids_add(slots, id);
            matcher->axes += column->is_axis;
        }
    }
    if (slots->count)
        qsort_r(slots->each, slots->count, sizeof(uint32_t), by_showing, matcher);
    for (uint32_t slot = 0; slot < slots->count; slot++)
        column_at(matcher, slots->each[slot])->slot = slot + 1;
    for (uint32_t cell = 1; cell < groups_count(&matcher->cells); cell++)
        if (column_at(matcher, cell_at(matcher, cell)->column)->slot)
            ids_add(&cells, cell);
    ids_add(&cells, NONE);
    qsort_r(cells.each, cells.count - 1, sizeof(uint32_t), by_value, matcher);
    for (uint32_t rank = 0; rank < cells.count; rank++)
        cell_at(matcher, cells.each[rank])->rank = rank;
    free(cells.each);
}

static inline uint32_t *key_at(const Matcher *matcher, size_t id)
{
    return matcher->keys + id * matcher->slots.count;
}

static inline void fill_key(const Matcher *matcher, const uint32_t *list, uint32_t *key)
{
    for (; *list; list++) {
        const uint32_t slot = column_at(matcher, cell_at(matcher, *list)->column)->slot;
        if (slot)
            key[slot - 1] = *list;
    }
}

/* Makes a key for each pair of a problem and of what counts in a context, and gives each sample
 * the number of its key. Some keys may be equal. Returns how many there are. */
static size_t make_keys(Matcher *matcher, uint32_t *ids)
{
    const Cases *cases = matcher->cases;
    const size_t width = matcher->slots.count * sizeof(uint32_t);
    Groups parts = {.size = 1}, pairs = {.size = 1};
    uint32_t *part_of = allocate(groups_count(&cases->contexts), sizeof *part_of),
             *key = allocate(width, 1);
    for (size_t i = 0; i < groups_count(&cases->contexts); i++) {
        fill_key(matcher, list_of(matcher, CONTEXT, i), memset(key, 0, width));
        part_of[i] = groups_id(&parts, (Str){(const char *)key, width});
    }
    const bool has_pairs = groups_count(&parts) > 1;
    uint32_t pair[PARTS];
    for (size_t i = 0; i < cases->count; i++) {
        pair[PROBLEM] = ids[i] = cases->samples[i].problem;
        pair[CONTEXT] = part_of[cases->samples[i].context];
        if (has_pairs)
            ids[i] = groups_id(&pairs, (Str){(const char *)pair, sizeof pair});
    }
    const size_t count = has_pairs              ? groups_count(&pairs)
                         : groups_count(&parts) ? matcher->problem_count
                                                : 0;
    matcher->keys = reallocate(matcher->keys, count, width);
    for (uint32_t id = 0; id < count; id++) {
        memcpy(pair, has_pairs ? groups_key(&pairs, id).p : (const void *)(uint32_t[]){id, 0},
               sizeof pair);
        memcpy(key_at(matcher, id), groups_key(&parts, pair[CONTEXT]).p, width);
        fill_key(matcher, list_of(matcher, PROBLEM, pair[PROBLEM]), key_at(matcher, id));
    }
    free(part_of);
    free(key);
    groups_free(&parts);
    groups_free(&pairs);
    return count;
}

/* The keys' numbers, in the order of their first `slots` cells. On an axis, the empty cell comes
 * first: no batch is a batch of 1. */
static uint32_t *order_keys(const Matcher *matcher, size_t count, size_t slots)
{
    uint32_t *ranks = allocate(count, sizeof *ranks), *order = sort_by_rank(NULL, count, ranks, 1);
    while (slots--) {
        bool differ = false;
        for (size_t id = 0; id < count; id++) {
            ranks[id] = cell_at(matcher, key_at(matcher, id)[slots])->rank + 1;
            ranks[id] *=
                key_at(matcher, id)[slots] != NONE || slots < matcher->slots.count - matcher->axes;
            differ |= ranks[id] != ranks[0];
        }
        order =
            differ ? sort_by_rank(order, count, ranks, cell_at(matcher, NONE)->rank + 2) : order;
    }
    free(ranks);
    return order;
}

/* Where the keys that agree with order[first] in their first `slots` cells end. */
static inline size_t end_of_equals(const Matcher *matcher, const uint32_t *order, size_t first,
                                   size_t count, size_t slots)
{
    enum { AHEAD = 16 };
    size_t end = first + 1;
    __builtin_prefetch(key_at(matcher, order[first + AHEAD < count ? first + AHEAD : first]));
    while (end < count && !memcmp(key_at(matcher, order[first]), key_at(matcher, order[end]),
                                  slots * sizeof(uint32_t)))
        end++;
    return end;
}

static size_t core_slots(const Matcher *matcher)
{
    size_t count = 0;
    while (count < matcher->slots.count - matcher->axes &&
           column_at(matcher, matcher->slots.each[count])->is_core)
        count++;
    return count;
}

/* A log that does not print lda still matches one that does. */
static void drop_partial_parameters(const Matcher *matcher, size_t count)
{
    const size_t core = core_slots(matcher);
    if (matcher->rule.axes || core == matcher->slots.count)
        return;
    uint32_t *order = order_keys(matcher, count, core);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_equals(matcher, order, first, count, core);
        for (size_t slot = core; slot < matcher->slots.count; slot++) {
            bool lacking = false;
            for (size_t i = first;
                 i < end && !column_at(matcher, matcher->slots.each[slot])->is_swept; i++)
                lacking |= key_at(matcher, order[i])[slot] == NONE;
            for (size_t i = first; lacking && i < end; i++)
                key_at(matcher, order[i])[slot] = NONE;
        }
    }
    free(order);
}

/* Numbers the cases, and sorts the samples by them. Returns how many there are. */
static size_t arrange(Matching *matching)
{
    Matcher *matcher = matching->matcher;
    const Cases *cases = matcher->cases;
    uint32_t *ids = reallocate(NULL, cases->count, sizeof *ids);
    choose_slots(matcher);
    const size_t count = make_keys(matcher, ids), slots = matcher->slots.count;
    drop_partial_parameters(matcher, count);
    uint32_t *order = order_keys(matcher, count, slots),
             *case_of = allocate(count, sizeof *case_of), case_count = 0;
    matcher->key_of = reallocate(matcher->key_of, count, sizeof *matcher->key_of);
    for (size_t first = 0, end; first < count; case_count++) {
        matcher->key_of[case_count] = order[first];
        for (end = end_of_equals(matcher, order, first, count, slots); first < end; first++)
            case_of[order[first]] = case_count;
    }
    free(matcher->starts);
    size_t *starts = matcher->starts = allocate(case_count + 2, sizeof *starts);
    for (size_t i = 0; i < cases->count; i++)
        starts[(ids[i] = case_of[ids[i]]) + 2]++;
    for (size_t id = 0; id < case_count; id++)
        starts[id + 2] += starts[id + 1];
    /* Each thread moves the samples of some of the cases. */
    const size_t parts = cases->count > WORTH_THREADS ? thread_count() : 1;
#pragma omp parallel for num_threads((int)parts)
    for (size_t part = 0; part < parts; part++) {
        const size_t first = case_count * part / parts, end = case_count * (part + 1) / parts;
        for (size_t i = 0; i < cases->count; i++) {
            const size_t from = matcher->by_run ? matcher->by_run[i] : i;
            if (ids[from] >= first && ids[from] < end)
                matcher->samples[starts[ids[from] + 1]++] = cases->samples[from];
        }
    }
    free(ids);
    free(order);
    free(case_of);
    return case_count;
}

Samples matching_samples(const Matching *matching, size_t id)
{
    const Matcher *matcher = matching->matcher;
    const size_t *first = matcher->starts + (matcher->firsts ? matcher->firsts[id] : id);
    const size_t end = matcher->starts[matcher->firsts ? matcher->firsts[id + 1] : id + 1];
    return (Samples){matcher->samples + *first, end - *first, matching->run_of, first};
}

static Samples take(Samples *samples, size_t count)
{
    const Samples taken = {samples->each, count, samples->run_of, samples->starts};
    samples->each += count;
    samples->count -= count;
    return taken;
}

Samples samples_take_run(Samples *samples)
{
    size_t count = 1;
    while (count < samples->count &&
           samples->run_of[samples->each[count].context] == samples_run(*samples))
        count++;
    return take(samples, count);
}

Samples samples_take_case(Samples *samples)
{
    const Samples taken = take(samples, samples->starts[1] - samples->starts[0]);
    samples->starts++;
    return taken;
}

Samples samples_take_baseline(const Matching *matching, Samples *samples)
{
    size_t count = 0;
    while (count < samples->count &&
           matching->runs[samples->run_of[samples->each[count].context]].in_baseline)
        count++;
    return take(samples, count);
}

static inline bool is_alike(const Sample *a, const Sample *b)
{
    return a->problem == b->problem && a->context == b->context;
}

static void note_cell(Matcher *matcher, Cell *cell, Ids *met)
{
    Evidence *e = &column_at(matcher, cell->column)->evidence;
    if (e->visit != matcher->visit) {
        e->visit = matcher->visit;
        e->rows = e->values = e->old_values = 0;
        ids_add(met, cell->column);
    }
    e->rows++;
    e->values += cell->visit != matcher->visit;
    e->old_values += cell->visit == matcher->visit - 1;
    cell->visit = matcher->visit;
}

/* The runs of a case get consecutive numbers in `visit`. */
static void weigh_run(Matcher *matcher, Samples run, Ids *met)
{
    const uint32_t visit = ++matcher->visit;
    uint32_t rows = 0;
    met->count = 0;
    for (const Sample *at = run.each; at < run.each + run.count; at++) {
        if (at > run.each && is_alike(at, at - 1))
            continue;
        rows++;
        for (size_t part = 0; part < PARTS; part++)
            for (const uint32_t *id = cells_of(matcher, at, part); *id; id++)
                note_cell(matcher, cell_at(matcher, *id), met);
    }
    for (size_t i = 0; i < met->count; i++) {
        Evidence *e = &column_at(matcher, met->each[i])->evidence;
        const bool varies = e->values > 1 || e->rows < rows;
        if (e->last_visit == visit - 1 && (varies || e->last_varies)) {
            e->compared += e->values < e->last_values ? e->values : e->last_values;
            e->returned += e->old_values;
        }
        e->varies |= varies;
        e->last_visit = visit;
        e->last_values = e->values;
        e->last_varies = varies;
    }
}

static void weigh_columns(const Matching *matching)
{
    Matcher *matcher = matching->matcher;
    Ids met = {0};
    for (size_t i = 0; i < groups_count(&matcher->columns); i++)
        column_at(matcher, i)->evidence = (Evidence){0};
    for (size_t id = 0; id < matching->count; id++) {
        Samples samples = matching_samples(matching, id);
        bool differ = false;
        for (const Sample *at = samples.each + 1; at < samples.each + samples.count; at++)
            differ |= !is_alike(at, at - 1) &&
                      samples.run_of[at->context] == samples.run_of[at[-1].context];
        for (matcher->visit++; differ && samples.count;)
            weigh_run(matcher, samples_take_run(&samples), &met);
    }
    free(met.each);
}

typedef enum { IS_CONSTANT, IS_READING, IS_AMBIGUOUS, IS_SWEPT } Nature;

/* The rule of match.h. */
static Nature nature_of(const Matcher *matcher, size_t id)
{
    const Column *column = column_at(matcher, id);
    const Evidence *evidence = &column->evidence;
    if (!evidence->varies || id < CASE_COLUMNS)
        return evidence->varies && !column->is_swept ? IS_SWEPT : IS_CONSTANT;
    if (column->largest <= (double)column->values &&
        str_among(groups_key(&matcher->columns, id),
                  "rep repeat repetition run run_id trial iter iteration sample seed column_1"))
        return IS_READING;
    if (!evidence->compared)
        return 2 * (column->words + column->round_numbers) >= column->values ? IS_SWEPT
                                                                             : IS_READING;
    const double returned = (double)evidence->returned / (double)evidence->compared;
    return returned >= 0.9                                             ? IS_SWEPT
           : returned <= 0.1 && column->round_numbers < column->values ? IS_READING
                                                                       : IS_AMBIGUOUS;
}

/* Standard columns first, then from left to right: `procs` explains the `iterations` beside it. */
static int by_precedence(const void *left, const void *right, void *context)
{
    const Matcher *matcher = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const uint32_t x = column_at(matcher, a)->place, y = column_at(matcher, b)->place;
    if (a < CASE_COLUMNS || b < CASE_COLUMNS) /* an impl explains the device that it ran on */
        return a == CASE_IMPL ? -1 : b == CASE_IMPL ? 1 : (a > b) - (a < b);
    return x != y ? (x > y) - (x < y)
                  : str_compare(groups_key(&matcher->columns, a), groups_key(&matcher->columns, b));
}

static bool fail_ambiguous(const Matcher *matcher, uint32_t id)
{
    const Evidence *evidence = &column_at(matcher, id)->evidence;
    const Str name = groups_key(&matcher->columns, id);
    Buf others = {0};
    for (size_t i = 0; i < matcher->slots.count; i++)
        buf_printf(&others, "%s,", groups_key(&matcher->columns, matcher->slots.each[i]).p);
    fail("cannot tell whether the column '%.*s' is a parameter: it differs among rows that agree "
         "in all else, but %.0f%% of its values come back in the next run. If it is one, give "
         "--match %s%.*s; if those rows are repeats, leave it out of that list",
         STR_ARG(name), 100 * (double)evidence->returned / (double)evidence->compared,
         buf_text(&others), STR_ARG(name));
    buf_free(&others);
    return false;
}

static bool find_swept_columns(Matching *matching)
{
    Matcher *matcher = matching->matcher;
    const size_t count = groups_count(&matcher->columns);
    uint32_t *order = allocate(count, sizeof *order);
    for (uint32_t id = 0; id < count; id++)
        order[id] = id;
    qsort_r(order, count, sizeof *order, by_precedence, matcher);
    for (size_t swept = 0, next = 0; next < count; swept++) {
        weigh_columns(matching);
        for (next = swept < MOST_SWEPT ? 0 : count; next < count; next++)
            if (nature_of(matcher, order[next]) == IS_SWEPT)
                break;
        if (next < count) {
            column_at(matcher, order[next])->is_swept = true;
            matching->count = arrange(matching);
        }
    }
    bool ok = true;
    for (size_t i = 0, pooled = 0; ok && i < count; i++) {
        const Nature nature = nature_of(matcher, order[i]);
        if (nature == IS_SWEPT && matching->run_count > 1)
            ok = fail("more than the limit of %d columns are swept: name those that make a case "
                      "with --match",
                      MOST_SWEPT);
        else if (nature == IS_AMBIGUOUS)
            ok = fail_ambiguous(matcher, order[i]);
        else if (nature != IS_CONSTANT && ++pooled <= NAMES_LISTED + 1)
            buf_printf(&matching->pooled, "%s%s", pooled > 1 ? ", " : "",
                       pooled > NAMES_LISTED ? "..." : groups_key(&matcher->columns, order[i]).p);
    }
    free(order);
    return ok;
}

/* Cases that differ only in their axes become one series. */
static void join_series(Matching *matching)
{
    Matcher *matcher = matching->matcher;
    const size_t count = matching->count;
    matcher->firsts = allocate(count + 1, sizeof *matcher->firsts);
    matching->count = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_equals(matcher, matcher->key_of, first, count,
                            matcher->slots.count - matcher->axes);
        matcher->key_of[matching->count] = matcher->key_of[first];
        matcher->firsts[++matching->count] = (uint32_t)end;
    }
}

/* A name has the core, what is swept, and what is not the same in all cases with that core. */
static void name_cases(Matching *matching)
{
    Matcher *matcher = matching->matcher;
    const size_t slots = matcher->slots.count - matcher->axes,
                 core = matcher->rule.axes ? 0 : core_slots(matcher);
    const uint32_t *key_of = matcher->key_of;
    for (size_t first = 0, end; first < matching->count; first = end) {
        end = end_of_equals(matcher, key_of, first, matching->count, core);
        for (size_t slot = 0; slot < slots; slot++) {
            Column *column = column_at(matcher, matcher->slots.each[slot]);
            bool named =
                column->is_core || column->is_swept ||
                (matcher->slots.each[slot] == CASE_NAME &&
                 (matcher->slots.each[0] != CASE_FUNCTION || !*key_at(matcher, key_of[first])));
            for (size_t i = first + 1; i < end && !named; i++)
                named = key_at(matcher, key_of[i])[slot] != key_at(matcher, key_of[first])[slot];
            for (size_t i = first; i < end && named; i++)
                key_at(matcher, key_of[i])[slot] |= IN_NAME;
            column->is_shown |= named;
        }
    }
    /* The core's columns show even if they are empty. */
    Ids *shown = &matcher->shown_columns;
    for (uint32_t id = 0; id < groups_count(&matcher->columns); id++)
        if (!column_at(matcher, id)->is_axis &&
            (column_at(matcher, id)->is_core || column_at(matcher, id)->is_shown))
            ids_add(shown, id);
    if (shown->count)
        qsort_r(shown->each, shown->count, sizeof(uint32_t), by_showing, matcher);
    for (size_t i = 0; i < shown->count; i++)
        grid_column(&matcher->shown, groups_key(&matcher->columns, shown->each[i]));
}

Matching *matching_make(const Cases *cases, MatchRule rule)
{
    Matching *matching = allocate_lasting(1, sizeof *matching);
    Matcher *matcher = allocate(1, sizeof *matcher);
    *matching = (Matching){.cases = cases, .matcher = matcher};
    *matcher = (Matcher){cases,
                         rule,
                         {.size = sizeof(Column)},
                         {.size = sizeof(Cell)},
                         .samples = reallocate(NULL, cases->count + 1, sizeof(Sample))};
    find_runs(matching);
    enter_columns(matcher);
    read_lists(matcher, matching->run_of);
    bool in_order = true;
    for (size_t i = 1; i < cases->count && matching->run_count > 1 && in_order; i++)
        in_order = matching->run_of[cases->samples[i - 1].context] <=
                   matching->run_of[cases->samples[i].context];
    if (!in_order) {
        uint32_t *runs = reallocate(NULL, cases->count, sizeof *runs);
        for (size_t i = 0; i < cases->count; i++)
            runs[i] = matching->run_of[cases->samples[i].context];
        matcher->by_run = sort_by_rank(NULL, cases->count, runs, matching->run_count);
        free(runs);
    }
    matching->count = arrange(matching);
    if (!rule.match && !find_swept_columns(matching))
        return NULL;
    if (matcher->axes)
        join_series(matching);
    name_cases(matching);
    return matching;
}

uint32_t matching_column(const Matching *matching, const char *name)
{
    const Interner *names = &matching->matcher->columns.keys;
    return (uint32_t)names_index((Names){names->keys, names->count}, name);
}

Str matching_value(const Matching *matching, const Sample *sample, uint32_t column)
{
    for (size_t part = 0; part < PARTS; part++)
        for (const uint32_t *cell = cells_of(matching->matcher, sample, part); *cell; cell++)
            if (cell_at(matching->matcher, *cell)->column == column)
                return value_of(matching->matcher, *cell);
    return STR("");
}

Names matching_names(const Matching *matching)
{
    return matching->matcher->shown.names;
}

void matching_cells(const Matching *matching, size_t id, Str *cells)
{
    const Matcher *matcher = matching->matcher;
    const uint32_t *key = key_at(matcher, matcher->key_of[id]);
    for (size_t i = 0; i < matcher->shown_columns.count; i++) {
        const uint32_t slot = column_at(matcher, matcher->shown_columns.each[i])->slot;
        cells[i] = slot ? value_of(matcher, key[slot - 1]) : STR("");
    }
}

void matching_key(const Matching *matching, size_t id, Buf *key)
{
    Str *cells = allocate(matching_names(matching).count, sizeof *cells);
    matching_cells(matching, id, cells);
    for (size_t i = 0; i < matching_names(matching).count; i++)
        key_add(key, cells[i]);
    free(cells);
}

void matching_name(const Matching *matching, size_t id, Buf *out)
{
    const Matcher *matcher = matching->matcher;
    const uint32_t *key = key_at(matcher, matcher->key_of[id]);
    const size_t start = out->n;
    for (size_t slot = 0; slot < matcher->slots.count; slot++) {
        const uint32_t column = matcher->slots.each[slot];
        if (key[slot] <= IN_NAME)
            continue;
        buf_put(out, out->n > start ? " " : "");
        if (column > CASE_TYPE && column != CASE_IMPL) {
            buf_add(out, groups_key(&matcher->columns, column));
            buf_char(out, '=');
        }
        buf_add(out, value_of(matcher, key[slot]));
    }
    buf_put(out, out->n > start ? "" : "(unnamed)");
}
