#include "lib/tables/match.h"

/* Every distinct pair of a column and a value is a Cell, and from here on rows are lists of their
 * numbers. Samples start in groups by their core and standard parameters. Each swept column then
 * splits the groups further, until no other varies within a group. */

enum { MOST_SWEPT = 32, NAMES_LISTED = 8 };
#define NONE UINT32_MAX
#define IN_NAME ((uint32_t)1 << 31) /* marks a cell of a case's key */

/* How a column's values behave within the present groups. */
typedef struct {
    bool varies;
    uint64_t compared, returned; /* values in neighbouring runs, and those that both runs have */
    /* In the run numbered `visit`, and in the one before it. */
    uint32_t visit, rows, values, old_values, last_visit, last_values;
    bool last_varies;
} Evidence;

typedef struct {
    uint32_t order; /* among the columns shown */
    uint32_t place; /* its earliest in a row */
    uint32_t swept; /* one bit if it is, see Cell */
    size_t values, round_numbers, words;
    bool is_core, is_axis, is_shown;
    bool always_counts; /* if not for every problem, then in every series */
    Evidence evidence;
} Column;

typedef struct {
    uint32_t column, rank, visit;
    uint32_t swept; /* for a function: the columns that are swept in some of its rows */
} Cell;

typedef struct {
    uint32_t *each;
    size_t count;
} Ids;

/* Lists of numbers, one after another. */
typedef struct {
    uint32_t *ids;
    size_t id_count, id_capacity, *ends, count, capacity;
} Lists;

typedef struct Matcher {
    const Cases *cases;
    MatchRule rule;
    Groups columns; /* of Column; the first are case_columns */
    Groups cells;   /* of Cell; the key is the column's number, then the value */
    Lists problems, contexts;
    uint64_t *parameters; /* by problem: the standard ones that count */
    Sample *samples, *spare;
    size_t group_count, *starts; /* of each group's samples */
    uint32_t visit;
    Lists keys;       /* of the groups, as ranks of cells */
    uint32_t *ranked; /* the cell of each rank */
    uint32_t *key_of; /* by case */
    Grid shown;       /* names the columns in `shown_columns` */
    uint32_t *shown_columns;
    Buf scratch;
} Matcher;

static void lists_add(Lists *lists, uint32_t id)
{
    RESERVE(lists->ids, lists->id_capacity, lists->id_count + 1);
    lists->ids[lists->id_count++] = id;
}

static inline Ids lists_at(const Lists *lists, size_t i)
{
    const size_t start = i ? lists->ends[i - 1] : 0;
    return (Ids){lists->ids + start, lists->ends[i] - start};
}

static int ascending(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Ends a list, and sorts it. */
static void lists_end(Lists *lists)
{
    RESERVE(lists->ids, lists->id_capacity, lists->id_count + 1);
    RESERVE(lists->ends, lists->capacity, lists->count + 1);
    lists->ends[lists->count] = lists->id_count;
    const Ids ids = lists_at(lists, lists->count++);
    qsort(ids.each, ids.count, sizeof *ids.each, ascending);
}

static inline Cell *cell_at(const Matcher *matcher, uint32_t id)
{
    return (Cell *)(void *)matcher->cells.totals + id;
}

static inline Column *column_at(const Matcher *matcher, size_t id)
{
    return (Column *)(void *)matcher->columns.totals + id;
}

static Str value_of(const Matcher *matcher, uint32_t cell)
{
    return cell == NONE ? STR("") : str_from(groups_key(&matcher->cells, cell), sizeof cell);
}

static inline uint32_t find_cell(const Matcher *matcher, Ids cells, uint32_t column)
{
    for (size_t i = 0; i < cells.count; i++)
        if (cell_at(matcher, cells.each[i])->column == column)
            return cells.each[i];
    return NONE;
}

/* A sample's cells are in two lists. */
enum { PARTS = 2 };
static inline Ids cells_of(const Matcher *matcher, const Sample *sample, size_t part)
{
    return part ? lists_at(&matcher->contexts, sample->context)
                : lists_at(&matcher->problems, sample->problem);
}

static inline uint32_t sample_cell(const Matcher *matcher, const Sample *sample, uint32_t column)
{
    const uint32_t cell = find_cell(matcher, cells_of(matcher, sample, 0), column);
    return cell == NONE ? find_cell(matcher, cells_of(matcher, sample, 1), column) : cell;
}

/* Cell 0 stands in for the function of rows that have none. */
static Cell *function_of(const Matcher *matcher, const Sample *sample)
{
    const uint32_t cell = find_cell(matcher, cells_of(matcher, sample, 0), CASE_FUNCTION);
    return cell_at(matcher, cell == NONE ? 0 : cell);
}

/* People choose 0.125, 384, 17 and 1e-6, while instruments give 61.27 and 1834212: without their
 * factors of 2 and 5, the digits of the first make less than 100. */
static bool is_round(Decimal number)
{
    if (number.digits != (int64_t)number.digits)
        return false;
    int64_t digits = (int64_t)number.digits;
    while (digits && (digits % 2 == 0 || digits % 5 == 0))
        digits /= digits % 2 ? 5 : 2;
    return digits > -100 && digits < 100;
}

static uint32_t enter_cell(Matcher *matcher, uint32_t column_id, Str value)
{
    buf_set(&matcher->scratch, (Str){(const char *)&column_id, sizeof column_id});
    buf_add(&matcher->scratch, value);
    const size_t known = groups_count(&matcher->cells);
    const uint32_t id = groups_id(&matcher->cells, buf_str(&matcher->scratch));
    if (id < known)
        return id;
    Column *column = column_at(matcher, column_id);
    Decimal number;
    const bool is_number = decimal_parse(value, &number);
    cell_at(matcher, id)->column = column_id;
    column->values++;
    column->words += !is_number;
    column->round_numbers += is_number && is_round(number);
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
    for (size_t i = 0; i < CASE_COLUMNS; i++) {
        Column *column = groups_at(&matcher->columns, case_columns[i]);
        column->is_core = !rule.match && i < FIRST_VARIANT;
        column->always_counts = rule.axes && !rule.match &&
                                str_among(case_columns[i], "machine device impl threads ranks");
    }
    for (size_t i = 0; rule.match && i < rule.match->count; i++) {
        const uint32_t id = enter_column(matcher, rule.match->columns[i].name);
        column_at(matcher, id)->is_core = column_at(matcher, id)->always_counts = true;
    }
    for (Str rest = str_of(rule.axes ? rule.axes : ""); rest.n;) {
        const uint32_t id = enter_column(matcher, str_word(&rest));
        Column *column = column_at(matcher, id);
        column->is_axis = true;
        column->always_counts |= !column->is_core;
    }
    enter_cell(matcher, CASE_FUNCTION, STR(""));
}

/* Of a column that is also a key in `extra`, the first value stands. */
static void add_cell(Matcher *matcher, Lists *lists, uint32_t column_id, Str value)
{
    Column *column = column_at(matcher, column_id);
    if (!value.n || column->evidence.visit == matcher->visit)
        return;
    column->evidence.visit = matcher->visit;
    lists_add(lists, enter_cell(matcher, column_id, value));
}

static void read_list(Matcher *matcher, Lists *lists, Str list, Buf *spelling)
{
    Str routine[2] = {STR(""), STR("")};
    matcher->visit++;
    for (uint32_t place = 1; list.n; place++) {
        const CaseCell cell = case_cell_take(&list);
        const uint32_t id = cell.column == CASE_OTHER ? groups_id(&matcher->columns, cell.name)
                                                      : (uint32_t)cell.column;
        Column *column = column_at(matcher, id);
        column->place = column->place && column->place < place ? column->place : place;
        if (id <= CASE_TYPE)
            routine[id] = cell.value;
        else
            add_cell(matcher, lists, id, cell.value);
    }
    const TypedName spelt = spell_routine(routine[CASE_FUNCTION], routine[CASE_TYPE], spelling);
    add_cell(matcher, lists, CASE_FUNCTION, spelt.function);
    add_cell(matcher, lists, CASE_TYPE, spelt.type);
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
            if (!context.is_unnamed)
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

static Run run_of(const Cases *cases, size_t id)
{
    const Context context = cases_context(cases, id);
    const Str machine = context.machine.n ? context.machine : context.device;
    return (Run){cases->is_dated ? machine : STR(""), context.date, context.in_baseline};
}

static int earlier_run(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    const int order = a->in_baseline != b->in_baseline
                          ? b->in_baseline - a->in_baseline
                          : str_compare_natural(a->machine, b->machine);
    return order ? order : (a->date > b->date) - (a->date < b->date);
}

/* Returns each context's run. */
static uint32_t *find_runs(Matching *matching)
{
    const size_t count = groups_count(&matching->cases->contexts);
    Groups runs = {.size = sizeof(Run)};
    uint32_t *ids = allocate(count, sizeof *ids);
    Buf key = {0};
    for (size_t i = 0; i < count; i++) {
        const Run run = run_of(matching->cases, i);
        const int64_t start[] = {run.in_baseline, run.date};
        buf_set(&key, (Str){(const char *)start, sizeof start});
        buf_add(&key, run.machine);
        ids[i] = groups_id(&runs, buf_str(&key));
        *(Run *)groups_totals(&runs, ids[i]) = run;
    }
    uint32_t *order = groups_order(&runs, earlier_run);
    uint32_t *ranks = allocate(groups_count(&runs), sizeof *ranks);
    matching->runs = allocate(groups_count(&runs), sizeof(Run));
    for (; matching->run_count < groups_count(&runs); matching->run_count++) {
        ranks[order[matching->run_count]] = (uint32_t)matching->run_count;
        matching->runs[matching->run_count] =
            *(Run *)groups_totals(&runs, order[matching->run_count]);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = ranks[ids[i]];
    free(order);
    free(ranks);
    buf_free(&key);
    groups_free(&runs);
    return ids;
}

static void read_lists(Matcher *matcher, const uint32_t *runs)
{
    const Cases *cases = matcher->cases;
    const size_t depth = log_depth(cases, runs);
    Buf spelling = {0};
    for (size_t i = 0; i < groups_count(&cases->problems); i++) {
        read_list(matcher, &matcher->problems, groups_key(&cases->problems, i), &spelling);
        lists_end(&matcher->problems);
    }
    for (size_t i = 0; i < groups_count(&cases->contexts); i++) {
        const Context context = cases_context(cases, i);
        read_list(matcher, &matcher->contexts, context.cells, &spelling);
        if (context.is_unnamed)
            add_cell(matcher, &matcher->contexts, CASE_SOURCE, log_name(context.source, depth));
        lists_end(&matcher->contexts);
    }
    buf_free(&spelling);
}

/* Orders the samples by their `group`, and otherwise as they were. */
static void sort_samples(Matcher *matcher, size_t group_count)
{
    const size_t count = matcher->cases->count;
    free(matcher->starts);
    size_t *starts = matcher->starts = allocate(group_count + 2, sizeof *starts);
    matcher->group_count = group_count;
    Sample *const from = matcher->samples;
    for (size_t i = 0; i < count; i++)
        starts[from[i].group + 2]++;
    for (size_t group = 0; group < group_count; group++)
        starts[group + 2] += starts[group + 1];
    for (size_t i = 0; i < count; i++)
        matcher->spare[starts[from[i].group + 1]++] = from[i];
    matcher->samples = matcher->spare;
    matcher->spare = from;
}

static Samples group_at(const Matcher *matcher, size_t group)
{
    return (Samples){matcher->samples + matcher->starts[group],
                     matcher->starts[group + 1] - matcher->starts[group]};
}

static Samples take(Samples *samples, size_t count)
{
    *samples = (Samples){samples->each + count, samples->count - count};
    return (Samples){samples->each - count, count};
}

Samples samples_take_run(Samples *samples)
{
    size_t count = 1;
    while (count < samples->count && samples->each[count].run == samples->each->run)
        count++;
    return take(samples, count);
}

Samples samples_take_case(Samples *samples)
{
    size_t count = 1;
    while (count < samples->count && samples->each[count].group == samples->each->group)
        count++;
    return take(samples, count);
}

Samples samples_take_baseline(const Matching *matching, Samples *samples)
{
    size_t count = 0;
    while (count < samples->count && matching->runs[samples->each[count].run].in_baseline)
        count++;
    return take(samples, count);
}

static uint64_t parameter_bit(uint32_t column)
{
    return column >= FIRST_PARAMETER && column < CASE_COLUMNS ? 1ULL << (column - FIRST_PARAMETER)
                                                              : 0;
}

/* The number in `keys` of a problem's cells in the core and in these parameters. */
static uint32_t problem_key(Matcher *matcher, size_t problem, uint64_t parameters, Groups *keys)
{
    const Ids cells = lists_at(&matcher->problems, problem);
    matcher->scratch.n = 0;
    for (const uint32_t *cell = cells.each; cell < cells.each + cells.count; cell++) {
        const uint32_t column = cell_at(matcher, *cell)->column;
        if (column_at(matcher, column)->is_core || parameters & parameter_bit(column))
            buf_add(&matcher->scratch, (Str){(const char *)cell, sizeof *cell});
    }
    return groups_id(keys, buf_str(&matcher->scratch));
}

static void group_by_problem(Matcher *matcher)
{
    const size_t count = matcher->problems.count;
    const bool has_parameters = !matcher->rule.match && !matcher->rule.axes;
    Groups cores = {.size = sizeof(uint64_t)},
           keys = {.size = 1}; /* the parameters that some lack */
    uint32_t *ids = allocate(count, sizeof *ids);
    matcher->parameters = allocate(count, sizeof *matcher->parameters);
    for (size_t i = 0; has_parameters && i < count; i++) {
        const Ids cells = lists_at(&matcher->problems, i);
        uint64_t present = 0;
        for (size_t j = 0; j < cells.count; j++)
            present |= parameter_bit(cell_at(matcher, cells.each[j])->column);
        ids[i] = problem_key(matcher, i, 0, &cores);
        *(uint64_t *)groups_totals(&cores, ids[i]) |= ~present;
    }
    for (size_t i = 0; i < count; i++) {
        matcher->parameters[i] = has_parameters ? ~*(uint64_t *)groups_totals(&cores, ids[i]) : 0;
        ids[i] = problem_key(matcher, i, matcher->parameters[i], &keys);
    }
    for (size_t i = 0; i < matcher->cases->count; i++)
        matcher->samples[i].group = ids[matcher->samples[i].problem];
    sort_samples(matcher, groups_count(&keys));
    free(ids);
    groups_free(&cores);
    groups_free(&keys);
}

static bool is_alike(const Sample *a, const Sample *b)
{
    return a->problem == b->problem && a->context == b->context;
}

/* Whether two rows of one run differ in this column; or with NONE, perhaps in any. */
static bool varies_in(const Matcher *matcher, Samples group, uint32_t column)
{
    for (const Sample *at = group.each + 1; at < group.each + group.count; at++)
        if (at->run == at[-1].run && !is_alike(at, at - 1) &&
            (column == NONE ||
             sample_cell(matcher, at, column) != sample_cell(matcher, at - 1, column)))
            return true;
    return false;
}

static void note_cell(Matcher *matcher, Cell *cell, Lists *met)
{
    Evidence *evidence = &column_at(matcher, cell->column)->evidence;
    if (evidence->visit != matcher->visit) {
        evidence->visit = matcher->visit;
        evidence->rows = evidence->values = evidence->old_values = 0;
        lists_add(met, cell->column);
    }
    evidence->rows++;
    evidence->values += cell->visit != matcher->visit;
    evidence->old_values += cell->visit == matcher->visit - 1;
    cell->visit = matcher->visit;
}

/* The runs of a group get consecutive numbers in `visit`. */
static void weigh_run(Matcher *matcher, Samples run, Lists *met)
{
    uint32_t rows = 0;
    matcher->visit++;
    met->id_count = 0;
    for (const Sample *at = run.each; at < run.each + run.count; at++) {
        if (at > run.each && is_alike(at, at - 1))
            continue;
        rows++;
        for (size_t part = 0; part < PARTS; part++) {
            const Ids cells = cells_of(matcher, at, part);
            for (size_t i = 0; i < cells.count; i++)
                note_cell(matcher, cell_at(matcher, cells.each[i]), met);
        }
    }
    for (size_t i = 0; i < met->id_count; i++) {
        Evidence *e = &column_at(matcher, met->ids[i])->evidence;
        const bool varies = e->values > 1 || e->rows < rows;
        if (e->last_visit == matcher->visit - 1 && (varies || e->last_varies)) {
            e->compared += e->values < e->last_values ? e->values : e->last_values;
            e->returned += e->old_values;
        }
        e->varies |= varies;
        e->last_visit = matcher->visit;
        e->last_values = e->values;
        e->last_varies = varies;
    }
}

static void weigh_columns(Matcher *matcher)
{
    Lists met = {0};
    for (size_t i = 0; i < groups_count(&matcher->columns); i++)
        column_at(matcher, i)->evidence = (Evidence){0};
    for (size_t i = 0; i < matcher->group_count; i++) {
        Samples group = group_at(matcher, i);
        if (!varies_in(matcher, group, NONE))
            continue;
        for (matcher->visit++; group.count;)
            weigh_run(matcher, samples_take_run(&group), &met);
    }
    free(met.ids);
}

typedef enum { IS_CONSTANT, IS_SWEPT, IS_READING, IS_AMBIGUOUS } Nature;

/* The rule of match.h. */
static Nature nature_of(const Matcher *matcher, size_t id)
{
    const Column *column = column_at(matcher, id);
    const Evidence *evidence = &column->evidence;
    if (!evidence->varies || id < CASE_COLUMNS)
        return evidence->varies ? IS_SWEPT : IS_CONSTANT;
    if (!evidence->compared)
        return 2 * (column->round_numbers + column->words) >= column->values ? IS_SWEPT
                                                                             : IS_READING;
    const double returned = (double)evidence->returned / (double)evidence->compared;
    if (returned >= 0.9)
        return IS_SWEPT;
    return returned <= 0.1 && column->round_numbers < column->values ? IS_READING : IS_AMBIGUOUS;
}

/* Standard columns first, then from left to right: `procs` explains the `iterations` beside it. */
static int by_precedence(const void *left, const void *right, void *context)
{
    const Matcher *matcher = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const uint32_t a_place = column_at(matcher, a)->place, b_place = column_at(matcher, b)->place;
    if (a < CASE_COLUMNS || b < CASE_COLUMNS) /* an impl explains the device that it ran on */
        return a == CASE_IMPL ? -1 : b == CASE_IMPL ? 1 : ascending(left, right);
    return a_place != b_place
               ? ascending(&a_place, &b_place)
               : str_compare(groups_key(&matcher->columns, a), groups_key(&matcher->columns, b));
}

/* Splits the groups by a column: all of them, or those of the functions with the bit `swept`. */
static void split_groups(Matcher *matcher, uint32_t column, uint32_t swept)
{
    uint32_t count = 0, *parts = allocate(groups_count(&matcher->cells), sizeof *parts);
    for (size_t i = 0; i < matcher->group_count; i++) {
        Sample *const first = matcher->samples + matcher->starts[i];
        const bool splits = !swept || function_of(matcher, first)->swept & swept;
        const uint32_t before = count; /* parts[] holds a new group's number plus 1 */
        for (Sample *at = first; at < matcher->samples + matcher->starts[i + 1]; at++) {
            const uint32_t cell = splits ? sample_cell(matcher, at, column) : NONE;
            uint32_t *part = &parts[cell == NONE ? 0 : cell];
            *part = *part > before ? *part : ++count;
            at->group = *part - 1;
        }
    }
    free(parts);
    if (count > matcher->group_count)
        sort_samples(matcher, count);
}

/* A column that is swept for one size of gemm counts for all of them, but not for axpy. */
static void sweep_column(Matcher *matcher, uint32_t column, uint32_t bit)
{
    column_at(matcher, column)->swept = bit;
    for (size_t i = 0; i < matcher->group_count; i++)
        if (varies_in(matcher, group_at(matcher, i), column))
            function_of(matcher, group_at(matcher, i).each)->swept |= bit;
    split_groups(matcher, column, bit);
}

static bool fail_ambiguous(const Matcher *matcher, uint32_t id)
{
    const Evidence *evidence = &column_at(matcher, id)->evidence;
    const Str name = groups_key(&matcher->columns, id);
    Buf others = {0};
    for (size_t i = 0; i < groups_count(&matcher->columns); i++) {
        const Column *column = column_at(matcher, i);
        const bool counts =
            column->is_core || column->swept || (parameter_bit((uint32_t)i) && column->values > 1);
        if (counts && column->values > (i == CASE_FUNCTION))
            buf_printf(&others, "%s,", groups_key(&matcher->columns, i).p);
    }
    fail("cannot tell whether the column '%.*s' is a parameter: it differs among rows that agree "
         "in all else, but %.0f%% of its values come back in the next run. If it is one, give "
         "--match %s%.*s; if those rows are repeats, leave it out of that list",
         STR_ARG(name), 100 * (double)evidence->returned / fmax(1, (double)evidence->compared),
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
        weigh_columns(matcher);
        for (next = swept < MOST_SWEPT ? 0 : count; next < count; next++)
            if (nature_of(matcher, order[next]) == IS_SWEPT)
                break;
        if (next < count)
            sweep_column(matcher, order[next], (uint32_t)1 << swept);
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

static int by_name(const void *left, const void *right, void *columns)
{
    return str_compare(groups_key(columns, *(const uint32_t *)left),
                       groups_key(columns, *(const uint32_t *)right));
}

/* Returns the columns in the order in which they are shown. */
static uint32_t *order_columns(Matcher *matcher)
{
    const Grouping *match = matcher->rule.match;
    const size_t count = match ? match->count : groups_count(&matcher->columns);
    uint32_t *order = allocate(count + 1, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = match ? enter_column(matcher, match->columns[i].name) : i;
    if (!match)
        qsort_r(order + CASE_COLUMNS, count - CASE_COLUMNS, sizeof *order, by_name,
                &matcher->columns);
    for (uint32_t i = 0; i < count; i++)
        column_at(matcher, order[i])->order = i;
    order[count] = NONE;
    return order;
}

static int by_column_and_value(const void *left, const void *right, void *context)
{
    const Matcher *matcher = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int order = ascending(&column_at(matcher, cell_at(matcher, a)->column)->order,
                                &column_at(matcher, cell_at(matcher, b)->column)->order);
    return order ? order : str_compare_natural(value_of(matcher, a), value_of(matcher, b));
}

static void add_key(Matcher *matcher, const Sample *sample, Lists *used)
{
    const uint32_t swept = function_of(matcher, sample)->swept;
    for (size_t part = 0; part < PARTS; part++) {
        const Ids cells = cells_of(matcher, sample, part);
        for (size_t i = 0; i < cells.count; i++) {
            Cell *cell = cell_at(matcher, cells.each[i]);
            const Column *column = column_at(matcher, cell->column);
            if (column->is_axis ||
                !(column->is_core || column->always_counts || column->swept & swept ||
                  matcher->parameters[sample->problem] & parameter_bit(cell->column)))
                continue;
            lists_add(&matcher->keys, cells.each[i]);
            if (cell->visit != matcher->visit)
                lists_add(used, cells.each[i]);
            cell->visit = matcher->visit;
        }
    }
    lists_end(&matcher->keys);
}

/* Keys are made of ranks, so that ordering them compares no text. */
static void make_keys(Matcher *matcher)
{
    Lists used = {0};
    matcher->visit++;
    for (size_t i = 0; i < matcher->group_count; i++)
        add_key(matcher, group_at(matcher, i).each, &used);
    lists_add(&used, NONE);
    matcher->ranked = used.ids;
    qsort_r(used.ids, --used.id_count, sizeof *used.ids, by_column_and_value, matcher);
    for (uint32_t rank = 0; rank < used.id_count; rank++)
        cell_at(matcher, used.ids[rank])->rank = rank;
    for (size_t i = 0; i < matcher->keys.count; i++) {
        const Ids key = lists_at(&matcher->keys, i);
        for (size_t j = 0; j < key.count; j++)
            key.each[j] = cell_at(matcher, key.each[j])->rank;
        qsort(key.each, key.count, sizeof *key.each, ascending);
    }
}

/* An empty cell comes last. */
static int by_key(const void *left, const void *right, void *keys)
{
    const Ids a = lists_at(keys, *(const uint32_t *)left),
              b = lists_at(keys, *(const uint32_t *)right);
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.each[i] != b.each[i])
            return a.each[i] < b.each[i] ? -1 : 1;
    return (a.count < b.count) - (a.count > b.count);
}

static void sort_by_run(Matcher *matcher, size_t run_count)
{
    for (size_t i = 0; i < matcher->cases->count; i++)
        matcher->samples[i].group = matcher->samples[i].run;
    sort_samples(matcher, run_count);
}

/* Groups that differ only in their axes have the same key, and become one series. */
static void number_cases(Matching *matching)
{
    Matcher *matcher = matching->matcher;
    const size_t count = matcher->group_count;
    uint32_t *order = matcher->key_of = allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, by_key, &matcher->keys);
    size_t *starts = allocate(count + 1, sizeof *starts), end = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t group = order[i];
        if (!i || by_key(&order[matching->count - 1], &group, &matcher->keys))
            order[matching->count++] = group;
        const Samples samples = group_at(matcher, group);
        memcpy(matcher->spare + end, samples.each, samples.count * sizeof(Sample));
        starts[matching->count] = end += samples.count;
    }
    free(matcher->starts);
    free(matcher->samples);
    matcher->starts = starts;
    matcher->samples = matcher->spare;
}

static Ids key_at(const Matcher *matcher, size_t id)
{
    return lists_at(&matcher->keys, matcher->key_of[id]);
}

static Cell *ranked_cell(const Matcher *matcher, uint32_t rank)
{
    return cell_at(matcher, matcher->ranked[rank & ~IN_NAME]);
}

static bool share_core(const Matcher *matcher, Ids a, Ids b)
{
    for (size_t i = 0;; i++) {
        const bool a_ends =
            i == a.count || ranked_cell(matcher, a.each[i])->column >= FIRST_VARIANT;
        const bool b_ends =
            i == b.count || ranked_cell(matcher, b.each[i])->column >= FIRST_VARIANT;
        if (a_ends || b_ends || a.each[i] != b.each[i])
            return a_ends && b_ends;
    }
}

/* A name has the core, what is swept, and the cells that not all of these neighbours share. */
static void choose_names(Matcher *matcher, size_t first, size_t end)
{
    for (uint32_t pass = 0; pass < 3; pass++) {
        for (size_t id = first; id < end; id++) {
            const Ids key = key_at(matcher, id);
            for (size_t i = 0; i < key.count; i++) {
                Cell *cell = ranked_cell(matcher, key.each[i]);
                Column *column = column_at(matcher, cell->column);
                cell->visit = pass == 0 ? 0 : cell->visit + (pass == 1); /* counts its cases */
                if (pass == 2 && (column->is_core || column->swept || cell->visit < end - first ||
                                  (cell->column == CASE_NAME && !i))) {
                    key.each[i] |= IN_NAME;
                    column->is_shown = true;
                }
            }
        }
    }
}

static void name_cases(Matching *matching, uint32_t *columns)
{
    Matcher *matcher = matching->matcher;
    for (size_t first = 0, end = 0; first < matching->count; first = end) {
        while (++end < matching->count &&
               (matcher->rule.axes ||
                share_core(matcher, key_at(matcher, first), key_at(matcher, end))))
            continue;
        choose_names(matcher, first, end);
    }
    matcher->shown_columns = columns;
    for (const uint32_t *id = columns; *id != NONE; id++) {
        const Column *column = column_at(matcher, *id);
        if (column->is_axis || !(column->is_core || column->is_shown))
            continue;
        matcher->shown_columns[matcher->shown.names.count] = *id;
        grid_column(&matcher->shown, groups_key(&matcher->columns, *id));
    }
}

Matching *matching_make(const Cases *cases, MatchRule rule)
{
    Matching *matching = allocate_lasting(1, sizeof *matching);
    Matcher *matcher = allocate(1, sizeof *matcher);
    *matching = (Matching){.cases = cases, .matcher = matcher};
    *matcher = (Matcher){.cases = cases,
                         .rule = rule,
                         .columns.size = sizeof(Column),
                         .cells.size = sizeof(Cell),
                         .samples = reallocate(NULL, cases->count + 1, sizeof(Sample)),
                         .spare = reallocate(NULL, cases->count + 1, sizeof(Sample))};
    const uint32_t *runs = matching->run_of = find_runs(matching);
    enter_columns(matcher);
    read_lists(matcher, runs);
    for (size_t i = 0; i < cases->count; i++) {
        matcher->samples[i] = cases->samples[i];
        matcher->samples[i].run = runs[cases->samples[i].context] & 0xFFFFFF;
    }
    if (matching->run_count > 1)
        sort_by_run(matcher, matching->run_count);
    group_by_problem(matcher);
    for (uint32_t id = 0; id < groups_count(&matcher->columns); id++)
        if (column_at(matcher, id)->always_counts && column_at(matcher, id)->values)
            split_groups(matcher, id, 0);
    if (!rule.match && !find_swept_columns(matching))
        return NULL;
    uint32_t *columns = order_columns(matcher);
    make_keys(matcher);
    number_cases(matching);
    name_cases(matching, columns);
    return matching;
}

Samples matching_samples(const Matching *matching, size_t id)
{
    return group_at(matching->matcher, id);
}

uint32_t matching_column(const Matching *matching, const char *name)
{
    const Interner *names = &matching->matcher->columns.keys;
    return (uint32_t)names_index((Names){names->keys, names->count}, name);
}

Str matching_value(const Matching *matching, const Sample *sample, uint32_t column)
{
    return value_of(matching->matcher, sample_cell(matching->matcher, sample, column));
}

Names matching_names(const Matching *matching)
{
    return matching->matcher->shown.names;
}

void matching_key(const Matching *matching, size_t id, Buf *key)
{
    const Matcher *matcher = matching->matcher;
    const Ids cells = key_at(matcher, id);
    for (size_t i = 0, at = 0; i < matcher->shown.names.count; i++) {
        const uint32_t order = column_at(matcher, matcher->shown_columns[i])->order;
        uint32_t cell = NONE;
        for (; at < cells.count; at++) {
            const uint32_t column = ranked_cell(matcher, cells.each[at])->column;
            if (column_at(matcher, column)->order > order)
                break;
            cell = column == matcher->shown_columns[i] ? matcher->ranked[cells.each[at] & ~IN_NAME]
                                                       : cell;
        }
        key_add(key, value_of(matcher, cell));
    }
}

void matching_name(const Matching *matching, size_t id, Buf *out)
{
    const Matcher *matcher = matching->matcher;
    const size_t start = out->n;
    const Ids key = key_at(matcher, id);
    for (size_t i = 0; i < key.count; i++) {
        if (!(key.each[i] & IN_NAME))
            continue;
        const uint32_t cell = matcher->ranked[key.each[i] & ~IN_NAME];
        const uint32_t column = cell_at(matcher, cell)->column;
        buf_put(out, out->n > start ? " " : "");
        if (column > CASE_TYPE && column != CASE_IMPL) {
            buf_add(out, groups_key(&matcher->columns, column));
            buf_char(out, '=');
        }
        buf_add(out, value_of(matcher, cell));
    }
    buf_put(out, out->n > start ? "" : "(unnamed)");
}
