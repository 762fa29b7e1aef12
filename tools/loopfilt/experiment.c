/* Finds MAQAO's experiments in a directory. */
#include "tools/loopfilt/formats/maqao.h"
#include "tools/loopfilt/stream.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum { DEPTH_LIMIT = 64 };

/* Richest first. The index, which comes first, holds all the runs from run_0 on. */
static const char *const table_names[] = {"loops_index.html", "expert_loops.csv",
                                          "expert_summary.html", "lprof_loops.csv"};

typedef struct {
    Str path, experiment;
    Str report; /* the folder of a page under RESULTS, or empty */
    int64_t run;
    size_t rank; /* in table_names */
} Table;

typedef struct {
    Table *each;
    size_t count, capacity;
    Arena paths;
    Interner page_folders;
} Tables;

/* Takes the last name off a path. */
static Str take_name(Str *path)
{
    const Str name = path_name(*path);
    path->n -= name.n + (name.n < path->n);
    return name;
}

/* Works out the experiment and the run from RESULTS/X_one_html, shared/run_N,
 * shared/lprof_npsu_run_N or shared/lprof. A table anywhere else belongs to its own folder, and so
 * does all that lies beside a page, as in a comparison's detailed/run_N. */
static void place_table(const Tables *tables, Table *table)
{
    Str above = table->path;
    take_name(&above);
    const Str own = table->experiment = above;
    Str folder = take_name(&above);
    const Str parent = above;
    const Str group = take_name(&above);
    str_skip(&folder, "lprof_npsu_");
    if (str_is(group, "RESULTS")) {
        table->experiment = above;
        table->report = own;
    } else if (intern_find(&tables->page_folders, own) == NOT_INTERNED &&
               (str_is(folder, "lprof") ||
                (str_skip(&folder, "run_") && parse_int64(folder, &table->run)))) {
        table->experiment = str_is(group, "shared") ? above : parent;
    }
    if (!table->experiment.n)
        table->experiment = STR(".");
}

static void note_file(Tables *tables, Str path, Str name)
{
    if (str_ends(name, ".gz"))
        name.n -= strlen(".gz");
    for (size_t rank = 0; rank < COUNT_OF(table_names); rank++) {
        if (!str_is(name, table_names[rank]))
            continue;
        RESERVE(tables->each, tables->capacity, tables->count + 1);
        Table *table = &tables->each[tables->count++];
        *table = (Table){.path = arena_copy(&tables->paths, path), .report = STR(""), .rank = rank};
        if (str_ends(name, ".html")) {
            take_name(&path);
            intern(&tables->page_folders, path);
        }
    }
}

/* Links to directories are not followed: they would lead to the same loops twice. */
static bool is_directory(const struct dirent *entry, const char *path)
{
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

static void find_tables(Tables *tables, Buf *path, size_t depth)
{
    DIR *directory = depth < DEPTH_LIMIT ? opendir(buf_text(path)) : NULL;
    if (!directory) {
        fail_at(buf_text(path), 0, "cannot read the directory: %s",
                depth < DEPTH_LIMIT ? strerror(errno) : "it is nested too deeply");
        return;
    }
    const size_t length = path->n;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] == '.')
            continue;
        buf_printf(path, "/%s", entry->d_name);
        if (is_directory(entry, buf_text(path)))
            find_tables(tables, path, depth + 1);
        else
            note_file(tables, buf_str(path), str_of(entry->d_name));
        path->n = length;
    }
    closedir(directory);
}

static int compare_tables(const void *left, const void *right)
{
    const Table *a = left, *b = right;
    const int order = str_compare_natural(a->experiment, b->experiment);
    if (order)
        return order;
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    return a->rank != b->rank ? (int)a->rank - (int)b->rank : str_compare_natural(a->path, b->path);
}

/* How many runs the table stands for: none if it is empty, so that the next one is tried. */
static size_t read_table(Stream *stream, const Table *table)
{
    const size_t rows_before = stream_rows_read(stream);
    Buf run = {0};
    buf_printf(&run, "run_%s", figure_count(table->run).text);
    stream->source = table->experiment;
    stream->run = buf_str(&run);
    stream->bound_runs = 1;
    const bool ok = loops_read_path(stream, table->path.p);
    stream->source = stream->run = STR("");
    buf_free(&run);
    return !ok || stream_rows_read(stream) > rows_before ? stream->bound_runs : 0;
}

/* A RESULTS folder may also be a collection of reports on different programs. Each but the first
 * becomes an experiment of its own. The tables are in order. */
static void part_reports(Tables *tables)
{
    const Table *first = NULL;
    for (Table *table = tables->each; table < tables->each + tables->count; table++) {
        if (!table->report.n)
            continue;
        if (!first || !str_equal(first->experiment, table->experiment))
            first = table;
        else if (!str_equal(first->report, table->report))
            table->experiment = table->report;
    }
}

/* By experiment and run, and the richest first. There is at least one table. */
static void order_tables(Tables *tables)
{
    for (size_t i = 0; i < tables->count; i++)
        place_table(tables, &tables->each[i]);
    qsort(tables->each, tables->count, sizeof *tables->each, compare_tables);
    part_reports(tables);
    qsort(tables->each, tables->count, sizeof *tables->each, compare_tables);
}

static void read_experiment(Stream *stream, const Table *tables, size_t count)
{
    Wide next_run = 0;
    for (const Table *table = tables; table < tables + count; table++)
        if (table->run >= next_run)
            next_run = (Wide)table->run + read_table(stream, table);
}

void experiments_read(Stream *stream, const char *directory)
{
    Tables tables = {0};
    Buf path = {0};
    buf_put(&path, directory);
    while (path.n > 1 && path.p[path.n - 1] == '/')
        path.n--;
    find_tables(&tables, &path, 0);
    if (tables.count)
        order_tables(&tables);
    else
        fail_no_loop_table(directory, "this directory");
    for (size_t first = 0, end = 0; first < tables.count; first = end) {
        const Table *table = &tables.each[first];
        while (end < tables.count && str_equal(tables.each[end].experiment, table->experiment))
            end++;
        read_experiment(stream, table, end - first);
    }
    free(tables.each);
    arena_free(&tables.paths);
    interner_free(&tables.page_folders);
    buf_free(&path);
}
