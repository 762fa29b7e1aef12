#include "tools/loopfilt/binding.h"

#include "lib/base/intern.h"

enum { EVERY_RUN = -1 };

/* What one title means. */
typedef struct {
    const Alias *alias;
    Str name;
    int run;
} Meaning;

static bool ends_fold(Str text, Str end)
{
    return text.n >= end.n && str_equal_fold(str_from(text, text.n - end.n), end);
}

static bool title_matches(const char *pattern, Str title, Str *run)
{
    Str end = str_of(pattern);
    const Str start = str_cut(&end, '*');
    *run = STR("");
    if (!pattern[start.n])
        return str_equal_fold(title, start);
    if (title.n < start.n + end.n || !str_equal_fold(str_head(title, start.n), start) ||
        !ends_fold(title, end))
        return false;
    const Str middle = str_from(str_head(title, title.n - end.n), start.n);
    *run = str_trim(middle);
    return !middle.n || middle.p[0] == ' ';
}

/* A data frame or a person may have respelt "time_p" as "Time P". */
static const Alias *find_respelt_alias(const Dialect *dialect, Str title)
{
    const Alias *found = NULL;
    Buf name = {0}, wanted = {0};
    snake_case(&name, title);
    for (size_t i = 0; !found && name.n && i < dialect->alias_count; i++) {
        wanted.n = 0;
        snake_case(&wanted, str_of(dialect->aliases[i].title));
        if (str_equal(buf_str(&name), buf_str(&wanted)))
            found = &dialect->aliases[i];
    }
    buf_free(&name);
    buf_free(&wanted);
    return found;
}

static const Alias *find_alias(const Dialect *dialect, Str title, Str *run)
{
    for (size_t i = 0; i < dialect->alias_count; i++)
        if (title_matches(dialect->aliases[i].title, str_trim(title), run))
            return &dialect->aliases[i];
    *run = STR("");
    return find_respelt_alias(dialect, title);
}

size_t known_columns(const Dialect *dialect, const Header *header)
{
    size_t known = 0;
    Str run;
    for (size_t i = 0; i < header->names.count; i++)
        known += find_alias(dialect, header->titles[i], &run) != NULL;
    return known;
}

/* The number of the run, which is added if it is new; RUN_LIMIT if there is no room. */
static int number_run(Str *runs, size_t *count, Str name)
{
    size_t i = 0;
    while (i < *count && !str_equal_fold(runs[i], name))
        i++;
    if (i == *count && i < RUN_LIMIT)
        runs[(*count)++] = name;
    return (int)i;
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

/* A column with no alias may still belong to a run, whose name then is no part of its own. */
static void assign_unknown(Meaning *meaning, Str title, const Str *runs, size_t run_count,
                           Arena *memory)
{
    for (size_t i = 0; i < run_count; i++)
        if (run_in_title(title, runs[i]) < title.n &&
            (meaning->run == EVERY_RUN || runs[i].n > runs[meaning->run].n))
            meaning->run = (int)i;
    if (meaning->run == EVERY_RUN)
        return;
    const size_t at = run_in_title(title, runs[meaning->run]);
    Buf bare = {0}, name = {0};
    buf_add(&bare, str_head(title, at));
    buf_add(&bare, str_from(title, at + runs[meaning->run].n));
    snake_case(&name, buf_str(&bare));
    if (name.n)
        meaning->name = arena_copy(memory, buf_str(&name));
    buf_free(&bare);
    buf_free(&name);
}

static void place_own_columns(RunColumns *run, const Header *header)
{
    for (size_t field = 0; field < LOOP_COLUMNS; field++)
        run->column[field] = names_find(header->names, loop_columns[field]);
    run->column[FIELD_ADVICE] = names_index(header->names, "advice");
    run->column[FIELD_EXTRA] = names_index(header->names, "extra");
}

static void place_aliases(RunColumns *run, int number, const Meaning *meanings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Alias *alias = meanings[i].alias;
        if (!alias || alias->field == FIELD_OTHER ||
            (meanings[i].run != EVERY_RUN && meanings[i].run != number))
            continue;
        int *column = &run->column[alias->field];
        if (*column == NO_COLUMN || alias < meanings[*column].alias)
            *column = (int)i;
    }
}

static bool is_placed(const RunColumns *run, int column)
{
    for (size_t field = 0; field < FIELD_COUNT; field++)
        if (run->column[field] == column)
            return true;
    return false;
}

/* Lists the columns that fill no field, under names that no other column of the output has. */
static void list_others(RunColumns *run, int number, const Meaning *meanings, Header *header)
{
    Interner taken = {0};
    Buf name = {0};
    for (size_t field = 0; field < LOOP_COLUMNS; field++)
        intern(&taken, loop_columns[field]);
    intern(&taken, STR("advice"));
    intern(&taken, STR("extra"));
    run->others = arena_allocate(&header->memory, header->names.count * sizeof *run->others);
    for (int i = 0; i < (int)header->names.count; i++) {
        const Meaning *meaning = &meanings[i];
        const bool named = meaning->alias && meaning->alias->name;
        if ((meaning->run != EVERY_RUN && meaning->run != number) || (is_placed(run, i) && !named))
            continue;
        buf_set(&name, named ? str_of(meaning->alias->name) : meaning->name);
        while (intern_find(&taken, buf_str(&name)) != NOT_INTERNED)
            buf_printf(&name, "_%d", i + 1);
        intern(&taken, buf_str(&name));
        run->others[run->other_count++] =
            (Other){i, arena_copy(&header->memory, buf_str(&name)), NO_COLUMN};
    }
    buf_free(&name);
    interner_free(&taken);
}

static RowLabels labels_of(const RunColumns *run, Header *header)
{
    Str *names = arena_allocate(&header->memory, header->names.count * sizeof *names);
    if (run->column[FIELD_LOCATION] != NO_COLUMN)
        names[run->column[FIELD_LOCATION]] = loop_columns[LOOP_FILE];
    for (size_t field = 0; field < LOOP_COLUMNS; field++)
        if (run->column[field] != NO_COLUMN)
            names[run->column[field]] = loop_columns[field];
    return row_labels(&loops_table, (Names){names, header->names.count});
}

bool binding_make(Binding *binding, const Dialect *dialect, Header *header)
{
    const size_t count = header->names.count;
    Meaning *meanings = arena_allocate(&header->memory, count * sizeof *meanings);
    const Str *titles = header->titles;
    Str runs[RUN_LIMIT] = {STR_INIT("")};
    size_t run_count = 0;
    for (size_t i = 0; i < count; i++) {
        Str run = STR("");
        const Alias *alias = find_alias(dialect, titles[i], &run);
        meanings[i] = (Meaning){alias, header->names.name[i],
                                alias && run.n ? number_run(runs, &run_count, run) : EVERY_RUN};
        if (meanings[i].run == RUN_LIMIT)
            return fail_at(header->source, header->line, "more than the limit of %d runs",
                           RUN_LIMIT);
    }
    for (size_t i = 0; i < count; i++)
        if (!meanings[i].alias)
            assign_unknown(&meanings[i], titles[i], runs, run_count, &header->memory);

    *binding = (Binding){.dialect = dialect, .run_count = run_count ? run_count : 1};
    binding->runs = arena_allocate(&header->memory, binding->run_count * sizeof *binding->runs);
    for (int number = 0; number < (int)binding->run_count; number++) {
        RunColumns *run = &binding->runs[number];
        run->name = runs[number];
        for (size_t field = 0; field < FIELD_COUNT; field++)
            run->column[field] = NO_COLUMN;
        if (dialect->aliases)
            place_aliases(run, number, meanings, count);
        else
            place_own_columns(run, header);
        run->names_end = run->column[FIELD_LOCATION] + 1;
        for (size_t i = 0; i < COUNT_OF(name_fields); i++)
            if (run->column[name_fields[i]] >= run->names_end)
                run->names_end = run->column[name_fields[i]] + 1;
        run->labels = labels_of(run, header);
        list_others(run, number, meanings, header);
    }
    return true;
}
