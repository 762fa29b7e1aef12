#include "tools/loopfilt/stream.h"

#include "lib/base/units.h"
#include "lib/io/blocks.h"

/* Copies the conditions on figures that nothing changes after they are read. */
static void choose_early_conditions(Stream *stream, const Common *common)
{
    const Where *where = &common->where;
    Where *early = &stream->early;
    if (common->tag_count || !isnan(stream->selection->total_time))
        return;
    early->each = allocate(where->count, sizeof *early->each);
    stream->early_places = allocate(where->count, sizeof *stream->early_places);
    for (size_t i = 0; i < where->count; i++) {
        const int field = names_find(NAMES(loop_columns), where->each[i].column.name);
        if (field >= LOOP_COVERAGE_PCT) {
            stream->early_places[early->count] = (Place){.index = field};
            memcpy(&early->each[early->count++], &where->each[i], sizeof *early->each);
        }
    }
}

static void start_columns(OutputColumns *columns, const Remedy *gain)
{
    Str names[SLOT_RUNNING + 1] = {[SLOT_ADVICE] = STR_INIT("advice"),
                                   [SLOT_SAVED] = str_of(gain ? gain->saved : ""),
                                   [SLOT_RUNNING] = STR_INIT(RUNNING_SPEEDUP)};
    memcpy(names, loop_columns, sizeof loop_columns);
    output_columns_start(columns, (Names){names, gain ? COUNT_OF(names) : SLOT_SAVED});
}

Stream *stream_open(const Selection *selection, Common *common, Output *output)
{
    Stream *stream = allocate_lasting(1, sizeof *stream);
    *stream = (Stream){.selection = selection,
                       .source = STR(""),
                       .run = STR(""),
                       .several_inputs = common->file_count > 1,
                       .workers = workers_state(sizeof(Worker))};
    choose_early_conditions(stream, common);
    if (selection->gain || !isnan(selection->cumulative))
        stream->ranking = ranking_open(selection, common);
    stream->writer = writer_open(common, output);
    start_columns(&stream->columns, selection->gain);
    for (size_t i = 0; i < thread_count(); i++)
        stream->workers[i].runs.size = sizeof(SerialLoops);
    return stream;
}

static void fix_columns(Stream *stream)
{
    const Remedy *gain = stream->selection->gain;
    const Names names = output_columns_fix(&stream->columns, true);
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
}

/* An option that needs a column which the table lacks would drop every loop in silence. */
static bool check_needs(const Selection *selection, const BoundTable *table, const Header *header)
{
    const int *column = table->runs[0].column;
    const bool timed = column[LOOP_TIME_S] != NO_COLUMN;
    const bool has_shares =
        column[LOOP_COVERAGE_PCT] != NO_COLUMN || (timed && !isnan(selection->total_time));
    const char *for_shares = timed ? "give --total-time, the seconds of the whole run"
                                   : "copy the table with that column";
    const bool has_modules =
        column[LOOP_MODULE] != NO_COLUMN || column[FIELD_LOCATION] != NO_COLUMN;
    const char *for_names = "select by another column";
    const char *for_analysis = "MAQAO's loops_index.html has it, and so does make profile";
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
                           table->format->title, needs[i].advice);
    return true;
}

bool stream_bind(Stream *stream, const ProfileFormat *format, Header *header)
{
    header->one_line_rows = is_vendors(format);
    BoundTable *table = header->binding;
    header->guarded = !is_vendors(format);
    if (!stream->columns.fixed) /* forgets the columns of a table that was refused */
        start_columns(&stream->columns, stream->selection->gain);
    if (!table_bind(table, format, header, &stream->columns) ||
        !check_needs(stream->selection, table, header))
        return false;
    table->profile = profile_name(header, stream->several_inputs);
    if (!stream->columns.fixed)
        fix_columns(stream);
    stream->bound_runs = table->run_count;
    return true;
}

bool stream_commit(void *job, size_t worker)
{
    const Stream *stream = job;
    if (!stream->workers[worker].rows_read)
        return true;
    if (stream->ranking)
        ranking_commit(stream->ranking, worker);
    else
        writer_commit(stream->writer, worker);
    return true;
}

void stream_discard(Stream *stream)
{
    if (stream->ranking)
        ranking_discard(stream->ranking);
    writer_discard(stream->writer);
}

size_t stream_rows_read(const Stream *stream)
{
    size_t rows = 0;
    for (size_t i = 0; i < thread_count(); i++)
        rows += stream->workers[i].rows_read;
    return rows;
}

static bool merge_serial(void *into, void *from)
{
    SerialLoops *sum = into;
    const SerialLoops *part = from;
    *sum = (SerialLoops){fmax(sum->most_threads, part->most_threads), sum->seconds + part->seconds,
                         sum->count + part->count};
    return true;
}

static void note_serial_loops(const Stream *stream)
{
    Groups *runs = &stream->workers[0].runs;
    for (size_t worker = 1; worker < thread_count(); worker++)
        groups_merge(runs, &stream->workers[worker].runs, merge_serial, NULL);
    SerialLoops total = {0};
    for (size_t i = 0; i < groups_count(runs); i++)
        if (is_threaded_run(((const SerialLoops *)groups_totals(runs, i))->most_threads))
            merge_serial(&total, groups_totals(runs, i));
    if (total.seconds > 0)
        warn("--min-cov dropped %s that kept the other threads waiting for %s s; see them with "
             "--where threads=1",
             figure_counted(total.count, "serial loop").text, figure_places(total.seconds, 2).text);
}

void stream_close(Stream *stream)
{
    if (stream->ranking)
        ranking_write(stream->ranking, stream->writer);
    writer_close(stream->writer);
    note_serial_loops(stream);
}
