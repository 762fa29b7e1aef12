#include "tools/loopfilt/bound.h"

enum { EVERY_RUN = -1 };

static bool ends_fold(Str text, Str end)
{
    return text.n >= end.n && str_equal_fold(str_from(text, text.n - end.n), end);
}

/* The name of the run in a title such as "Coverage gcc_O3 (%)", or nothing. */
static Str run_named_in(const ProfileFormat *format, Str title)
{
    for (const char *const *pattern = format->run_titles; pattern && *pattern; pattern++) {
        Str end = str_of(*pattern);
        const Str start = str_cut(&end, '*');
        if (title.n > start.n + end.n && title.p[start.n] == ' ' &&
            str_equal_fold(str_head(title, start.n), start) && ends_fold(title, end))
            return str_trim(str_from(str_head(title, title.n - end.n), start.n));
    }
    return STR("");
}

size_t known_columns(const ProfileFormat *format, const Header *header)
{
    size_t known = columns_found(format->columns, header->names);
    for (size_t i = 0; format->run_titles && i < header->names.count; i++)
        known += run_named_in(format, header->titles[i]).n > 0;
    return known;
}

/* Lists each run once. Past RUN_LIMIT it stops, at one more. */
static size_t find_runs(const ProfileFormat *format, const Header *header, Str *runs)
{
    size_t count = 0;
    for (size_t i = 0; i < header->names.count && count <= RUN_LIMIT; i++) {
        runs[count] = run_named_in(format, header->titles[i]);
        size_t first = 0;
        while (first < count && !str_equal_fold(runs[first], runs[count]))
            first++;
        count += runs[count].n && first == count;
    }
    return count;
}

/* Where `run` stands in a title, as in "(R) Efficiency", "GFLOPS R" or "Peak R (%)"; or title.n. */
static size_t run_in_title(Str title, Str run)
{
    if (str_starts(title, "(") && str_equal_fold(str_head(str_from(title, 1), run.n), run) &&
        str_starts(str_from(title, 1 + run.n), ")"))
        return 1;
    Str stem = title;
    const char *unit = str_ends(title, ")") ? memrchr(title.p, '(', title.n) : NULL;
    if (unit && !ends_fold(title, run))
        stem = str_trim(str_head(title, (size_t)(unit - title.p)));
    const bool found = stem.n > run.n && ends_fold(stem, run) && stem.p[stem.n - run.n - 1] == ' ';
    return found ? (size_t)(stem.p - title.p) + stem.n - run.n : title.n;
}

/* The run that a column belongs to, or EVERY_RUN. The run's name is then taken out of `*name`. */
static int take_run(Str title, const Str *runs, size_t run_count, Str *name, Arena *memory)
{
    int run = EVERY_RUN;
    for (size_t i = 0; i < run_count; i++)
        if (run_in_title(title, runs[i]) < title.n && (run == EVERY_RUN || runs[i].n > runs[run].n))
            run = (int)i;
    if (run == EVERY_RUN)
        return run;
    const size_t at = run_in_title(title, runs[run]);
    Buf bare = {0}, snake = {0};
    buf_add(&bare, str_head(title, at));
    buf_add(&bare, str_from(title, at + runs[run].n));
    snake_case(&snake, buf_str(&bare));
    if (snake.n)
        *name = arena_copy(memory, buf_str(&snake));
    buf_free(&bare);
    buf_free(&snake);
    return run;
}

/* Our own table's columns are the output's. Those that --gain adds are worked out anew. */
static ColumnSpecs own_specs(const OutputColumns *output, Arena *memory)
{
    ColumnSpec *specs = arena_allocate(memory, output->standard * sizeof *specs);
    for (size_t i = 0; i < output->standard; i++)
        specs[i] = (ColumnSpec){i <= FIELD_ADVICE ? (int)i : LEFT_OUT, output->names.keys[i].p,
                                OPTIONAL, NULL};
    return (ColumnSpecs){specs, output->standard};
}

static void bind_run(RunColumns *run, ColumnSpecs specs, Names names, OutputColumns *output,
                     Arena *memory)
{
    BoundField fields[FIELD_COUNT];
    run->passed = output_columns_pass(
        output, columns_bind(specs, names, fields, FIELD_COUNT, memory), memory);
    Str *ours = arena_allocate(memory, names.count * sizeof *ours);
    for (size_t field = FIELD_COUNT; field-- > 0;) {
        const int column = run->column[field] = fields[field].column;
        if (column != NO_COLUMN && field != FIELD_ADVICE)
            ours[column] = loop_columns[field == FIELD_LOCATION ? LOOP_FILE : field];
    }
    run->labels = row_labels(&loops_table, (Names){ours, names.count});
    run->names_end = run->column[FIELD_LOCATION] + 1;
    for (size_t i = 0; i < COUNT_OF(name_fields); i++)
        if (run->column[name_fields[i]] >= run->names_end)
            run->names_end = run->column[name_fields[i]] + 1;
}

bool table_bind(BoundTable *table, const ProfileFormat *format, Header *header,
                OutputColumns *output)
{
    Arena *memory = &header->memory;
    const size_t count = header->names.count;
    const ColumnSpecs specs = is_vendors(format) ? format->columns : own_specs(output, memory);
    Str runs[RUN_LIMIT + 1];
    const size_t run_count = find_runs(format, header, runs);
    if (run_count > RUN_LIMIT)
        return fail_at(header->source, header->line, "more than the limit of %d runs", RUN_LIMIT);

    /* A title that is known as it stands has no run in it: "Stride 1" is not of a run called 1. */
    BoundField fields[FIELD_COUNT];
    const Names unknown = columns_bind(specs, header->names, fields, FIELD_COUNT, memory);
    Str *bare = memcpy(arena_allocate(memory, count * sizeof *bare), header->names.name,
                       count * sizeof *bare);
    int *run_of = arena_allocate(memory, count * sizeof *run_of);
    for (size_t i = 0; i < count; i++)
        run_of[i] = unknown.name[i].n
                        ? take_run(header->titles[i], runs, run_count, &bare[i], memory)
                        : EVERY_RUN;

    *table = (BoundTable){.format = format, .run_count = run_count ? run_count : 1};
    table->runs = arena_allocate(memory, table->run_count * sizeof *table->runs);
    Str *names = arena_allocate(memory, count * sizeof *names);
    for (size_t run = 0; run < table->run_count; run++) {
        for (size_t i = 0; i < count; i++)
            names[i] = run_of[i] == EVERY_RUN || run_of[i] == (int)run ? bare[i] : STR("");
        table->runs[run].name = run_count ? runs[run] : STR("");
        bind_run(&table->runs[run], specs, (Names){names, count}, output, memory);
    }
    return true;
}
