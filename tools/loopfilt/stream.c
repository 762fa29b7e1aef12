#include "tools/loopfilt/stream.h"

#include "lib/io/blocks.h"

/* Copies the conditions on figures that nothing changes after they are read. */
static void choose_gates(Stream *stream, const Common *common)
{
    const Where *where = &common->where;
    Where *gates = &stream->gates;
    if (common->tag_count || !isnan(stream->selection->total_time))
        return;
    gates->each = allocate(where->count, sizeof *gates->each);
    stream->gate_places = allocate(where->count, sizeof *stream->gate_places);
    for (size_t i = 0; i < where->count; i++) {
        const int field = names_find(NAMES(loop_columns), where->each[i].column.name);
        if (field >= LOOP_COVERAGE_PCT) {
            stream->gate_places[gates->count] = (Place){.index = field};
            memcpy(&gates->each[gates->count++], &where->each[i], sizeof *gates->each);
        }
    }
}

Stream stream_open(const Selection *selection, Common *common, Output *output)
{
    Stream stream = {.source = STR(""), .run = STR(""), .selection = selection};
    choose_gates(&stream, common);
    if (selection->gain || !isnan(selection->cumulative))
        stream.ranking = ranking_open(selection, common);
    stream.writer = writer_open(common, output);
    stream.spaces = allocate_aligned(thread_count(), sizeof *stream.spaces);
    return stream;
}

static void set_columns(Stream *stream, const Binding *binding)
{
    const Remedy *gain = stream->selection->gain;
    Interner *columns = &stream->columns;
    for (size_t i = 0; i < LOOP_COLUMNS; i++)
        intern(columns, loop_columns[i]);
    intern(columns, STR("advice"));
    if (gain) {
        intern(columns, str_of(gain->saved));
        intern(columns, STR(RUNNING_SPEEDUP));
    }
    stream->first_other = columns->count;
    for (size_t run = 0; run < binding->run_count; run++)
        for (size_t i = 0; i < binding->runs[run].other_count; i++)
            intern(columns, binding->runs[run].others[i].name);
    intern(columns, STR("extra"));

    const Names names = {columns->keys, columns->count};
    Buf preferred = {0};
    buf_printf(&preferred,
               "run,loop_id,function,file,line_first,coverage_pct,%s," RUNNING_SPEEDUP
               ",advice,time_s,level,vec_ratio_pct",
               gain ? gain->saved : "");
    writer_prefer(stream->writer, buf_text(&preferred));
    writer_columns(stream->writer, names);
    buf_free(&preferred);
    if (stream->ranking)
        ranking_columns(stream->ranking, names);
    for (size_t i = 0; i < thread_count(); i++) {
        Workspace *space = &stream->spaces[i];
        space->cells = allocate_aligned(names.count, sizeof *space->cells);
        space->figures = allocate_aligned(names.count, sizeof *space->figures);
        space->texts = allocate(names.count, sizeof *space->texts);
    }
}

/* Gives each passed-on column its place, and leaves out those that are worked out anew. */
static void place_others(const Stream *stream, RunColumns *run)
{
    const size_t count = run->other_count;
    run->other_count = 0;
    for (size_t i = 0; i < count; i++) {
        Other other = run->others[i];
        const uint32_t slot = intern_find(&stream->columns, other.name);
        other.slot = slot == NOT_INTERNED ? NO_COLUMN : (int)slot;
        if (slot >= stream->first_other)
            run->others[run->other_count++] = other;
    }
}

/* An option that needs a column which the table lacks would drop every loop in silence. */
static bool check_needs(const Selection *selection, const Binding *binding, const Header *header)
{
    const int *column = binding->runs[0].column;
    const bool timed = column[LOOP_TIME_S] != NO_COLUMN;
    const bool has_shares =
        column[LOOP_COVERAGE_PCT] != NO_COLUMN || (timed && !isnan(selection->total_time));
    const char *for_shares = timed ? "give --total-time, the seconds of the whole run"
                                   : "copy the table with that column";
    const bool has_modules =
        column[LOOP_MODULE] != NO_COLUMN || column[FIELD_LOCATION] != NO_COLUMN;
    const char *for_names = "select by another column";
    const char *for_analysis = "MAQAO's loops_index.html has it";
    const LoopColumn speedup = selection->gain ? selection->gain->speedup : LOOP_COVERAGE_PCT;
    const struct {
        const char *option;
        bool unmet;
        LoopColumn column;
        const char *advice;
    } needs[] = {
        {"--gain", selection->gain && column[speedup] == NO_COLUMN, speedup, for_analysis},
        {"--max-vec", !isnan(selection->max_vec) && column[LOOP_VEC_RATIO_PCT] == NO_COLUMN,
         LOOP_VEC_RATIO_PCT, for_analysis},
        {"--level", selection->levels && column[LOOP_LEVEL] == NO_COLUMN, LOOP_LEVEL, for_analysis},
        {"--function", selection->function && column[LOOP_FUNCTION] == NO_COLUMN, LOOP_FUNCTION,
         for_names},
        {"--module", selection->modules.count && !has_modules, LOOP_MODULE, for_names},
        {"--gain", selection->gain && !has_shares, LOOP_COVERAGE_PCT, for_shares},
        {"--min-cov", !isnan(selection->min_cov) && !has_shares, LOOP_COVERAGE_PCT, for_shares},
        {"--cumulative", !isnan(selection->cumulative) && !has_shares, LOOP_COVERAGE_PCT,
         for_shares},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].unmet)
            return fail_at(header->source, header->line, "%s needs %.*s, which this %s lacks: %s",
                           needs[i].option, STR_ARG(loop_columns[needs[i].column]),
                           binding->dialect->name, needs[i].advice);
    return true;
}

bool stream_bind(Stream *stream, const Dialect *dialect, Header *header)
{
    Binding *binding = header->binding;
    header->guarded = !dialect->aliases;
    if (!binding_make(binding, dialect, header) || !check_needs(stream->selection, binding, header))
        return false;
    if (!stream->columns.count)
        set_columns(stream, binding);
    for (size_t i = 0; i < binding->run_count; i++)
        place_others(stream, &binding->runs[i]);
    stream->bound_runs = binding->run_count;
    return true;
}

void stream_commit(Stream *stream, size_t worker)
{
    if (!stream->spaces[worker].rows_read)
        return;
    if (stream->ranking)
        ranking_commit(stream->ranking, worker);
    else
        writer_commit(stream->writer, worker);
}

size_t stream_rows_read(const Stream *stream)
{
    size_t rows = 0;
    for (size_t i = 0; i < thread_count(); i++)
        rows += stream->spaces[i].rows_read;
    return rows;
}

static void note_serial_loops(const Stream *stream)
{
    Runs runs = {0};
    for (size_t worker = 0; worker < thread_count(); worker++)
        runs_merge(&runs, &stream->spaces[worker].runs);
    Run total = {0};
    for (size_t i = 0; i < runs.keys.count; i++) {
        if (is_threaded_run(runs.each[i].most_threads)) {
            total.serial_loops += runs.each[i].serial_loops;
            total.serial_s += runs.each[i].serial_s;
        }
    }
    if (total.serial_s > 0)
        warn("--min-cov dropped %zu serial loop%s that kept the other threads waiting for %s s; "
             "see them with --where threads=1",
             total.serial_loops, total.serial_loops == 1 ? "" : "s",
             figure_places(total.serial_s, 2).text);
    runs_free(&runs);
}

void stream_close(Stream *stream)
{
    if (stream->ranking)
        ranking_close(stream->ranking, stream->writer);
    writer_close(stream->writer);
    note_serial_loops(stream);
    for (size_t worker = 0; worker < thread_count(); worker++) {
        Workspace *space = &stream->spaces[worker];
        for (size_t i = 0; i < stream->columns.count; i++)
            buf_free(&space->texts[i]);
        free(space->cells);
        free(space->figures);
        free(space->texts);
        buf_free(&space->extra);
        buf_free(&space->scratch);
        runs_free(&space->runs);
    }
    free(stream->spaces);
    free(stream->gates.each);
    free(stream->gate_places);
    interner_free(&stream->columns);
}
