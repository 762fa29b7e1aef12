#include "tools/csvnorm/log.h"

#include "lib/base/groups.h"
#include "lib/io/blocks.h"
#include "lib/io/prefix.h"
#include "tools/csvnorm/formats/formats.h"

enum { RANK_LIMIT = 50000, HEADER_LIMIT = 10000, LONGEST_FACT = 256 };

static const Str fact_names[FACT_NOTES] = {
    STR_INIT("producer"), STR_INIT("device"), STR_INIT("function"), STR_INIT("type"),
    STR_INIT("impl"),     STR_INIT("status"), STR_INIT("n"),        STR_INIT("version"),
    STR_INIT("rank"),     STR_INIT("threads")};

/* The facts of one stream at one time. It lasts as long as its block. */
typedef struct Setting {
    const Producer *producer;
    Str facts[FACTS];
    PassedColumn known[FACT_NOTES]; /* `column` is the Fact */
    size_t count;
} Setting;

/* The rows of one block. */
typedef struct {
    _Alignas(CACHE_LINE) Entry *entries;
    size_t count, capacity;
    Arena memory;
} Batch;

static Batch *batches; /* by worker */

typedef struct Log {
    Str source;
    Prefixes prefixes;
    Batch *batch;   /* the one being framed */
    Str rest;       /* of its block */
    uint64_t stamp; /* changes with each block and each fact */
    Stream unranked;
    Groups ranked;  /* a Stream for each rank */
    Groups headers; /* a LogHeader pointer for each producer and header line */
    const Producer *opened, *latest_producer;
    const LogHeader *latest; /* of any rank */
    /* The line above this one, what became of it, and its width if no line was wider. */
    Str above;
    LineUse above_use;
    size_t above_width, widest;
    size_t own_width; /* one that has proved to be no terminal's */
    /* For a log with no rows: the first lines that complain, and that hold figures. */
    uint64_t rows, complaint_line, figures_line;
    Buf complaint, start; /* the second is the head of what may be no log at all */
    Buf stray;            /* the last line of figures above the first header */
    Buf key, above_copy;
} Log;

LineUse stream_fail(const Stream *stream, Reason reason, uint64_t line, const char *problem)
{
    fail_as(reason, stream->log->source.p, line, "%s", problem);
    return LINE_BAD;
}

LineUse stream_fail_torn(const Stream *stream)
{
    fail_torn(stream->log->source.p, stream->line, stream->cut);
    return LINE_BAD;
}

LineUse stream_fail_unheaded(const Stream *stream)
{
    return stream_fail(stream, REASON_INVALID, stream->line,
                       "this row has no header above it that csvnorm knows");
}

bool stream_below_prose(const Stream *stream)
{
    return stream->log->above_use != LINE_DATA && has_prose(stream->log->above);
}

LineUse stream_check(const Stream *stream, Str value)
{
    return has_prose(value) ? stream_fail_torn(stream) : LINE_NOTED;
}

void stream_warn(const Stream *stream, uint64_t line, const char *problem)
{
    warn_at(stream->log->source.p, line, "%s", problem);
}

void stream_warn_if_cut(const Stream *stream)
{
    if (stream->cut)
        stream_warn(stream, stream->line, "the last line has no line end: it may be cut off");
}

void stream_set(Stream *stream, Fact fact, Str value)
{
    Buf *kept = &stream->facts[fact];
    value = fact == FACT_TYPE ? spell_type(value) : value;
    value = fact < FACT_NOTES ? str_head(value, LONGEST_FACT) : value;
    const bool lower = fact == FACT_PRODUCER || fact == FACT_FUNCTION || fact == FACT_IMPL;
    if (str_equal(buf_str(kept), value))
        return;
    buf_set(kept, value);
    for (size_t i = 0; lower && i < kept->n; i++)
        kept->p[i] = to_lower(kept->p[i]);
    stream->log->stamp++;
}

void stream_add_note(Stream *stream, Str key, Str value)
{
    if (stream->facts[FACT_NOTES].n < LINE_LIMIT)
        extra_add(&stream->facts[FACT_NOTES], key, value);
    stream->log->stamp++;
}

Str stream_fact(const Stream *stream, Fact fact)
{
    const Stream *unranked = &stream->log->unranked;
    const bool inherits = !stream->facts[fact].n && unranked->producer == stream->producer;
    return buf_str(&(inherits ? unranked : stream)->facts[fact]);
}

Str entry_fact(const Entry *entry, Fact fact)
{
    return entry->setting->facts[fact];
}

static const Setting *setting_of(Stream *stream)
{
    Log *log = stream->log;
    if (stream->stamp == log->stamp)
        return stream->setting;
    Setting *setting = arena_allocate(&log->batch->memory, sizeof *setting);
    setting->producer = stream->producer;
    for (Fact i = 0; i < FACTS; i++) {
        const Str fact = stream_fact(stream, i);
        setting->facts[i] = fact.n ? arena_copy(&log->batch->memory, fact) : STR("");
        if (i < FACT_NOTES && fact.n)
            setting->known[setting->count++] = (PassedColumn){
                (int)i, output_columns_slot(&tidy.columns, fact_names[i]), fact_names[i]};
    }
    stream->stamp = log->stamp;
    return stream->setting = setting;
}

static Str header_key(const Stream *stream, Str key)
{
    buf_set(&stream->log->key, str_of(stream->producer->name));
    buf_add(&stream->log->key, key);
    return buf_str(&stream->log->key);
}

bool stream_recall_header(Stream *stream, Str key)
{
    if (stream->header && str_equal(stream->header->key, key))
        return true;
    LogHeader *const *known = groups_find(&stream->log->headers, header_key(stream, key));
    if (known)
        stream->header = *known;
    return known != NULL;
}

LineUse stream_take_header(Stream *stream, Str key, Str titles, size_t gap)
{
    if (stream_recall_header(stream, key))
        return LINE_DATA;
    Log *log = stream->log;
    if (log->above_use != LINE_DATA && tears_clue(log->above, key))
        return stream_fail_torn(stream);
    if (groups_count(&log->headers) == HEADER_LIMIT)
        return stream_fail(stream, REASON_INVALID, stream->line,
                           "more than the limit of 10000 different headers");
    LogHeader *taken = allocate(1, sizeof *taken);
    *(LogHeader **)groups_at(&log->headers, header_key(stream, key)) = taken;
    Header *header = &taken->header;
    if (!header_of_line(header, titles, gap, log->source.p, stream->line))
        return LINE_BAD;
    taken->key = arena_copy(&header->memory, key);
    taken->gap = gap;
    header->binding = arena_allocate(&header->memory, stream->producer->binding_size);
    header_settle_marks(header, log->rest);
    /* A spreadsheet may have respelt only the cells that had no padding. */
    if (header->separator == ';' && header->marks.comma == READS_THOUSANDS)
        header->marks.comma = READS_AMBIGUOUS;
    for (size_t i = 0; i < header->names.count; i++)
        if (has_prose(header->titles[i]) && !str_ends(titles, "\""))
            return stream_fail_torn(stream);
    if (!bound_make(&taken->bound, header, tidy_renamed(header->names, &header->memory),
                    &stream->producer->dialect))
        return LINE_BAD;
    if (!log->latest && log->stray.n && is_plainly_row(header, buf_str(&log->stray)))
        return stream_fail(stream, REASON_INVALID, stream->line,
                           "there is a row above this header, and none of its own");
    taken->bound.respell &= !gap; /* no spreadsheet saves aligned text */
    stream->header = log->latest = taken;
    log->latest_producer = stream->producer;
    return LINE_DATA;
}

bool entry_fill(Worker *worker, const Entry *entry, Row *row)
{
    const LogHeader *header = entry->header;
    return split_row(worker, &header->header, entry->text, header->gap, entry->cut, row) &&
           worker_fill(worker, &header->bound, row);
}

static inline bool write_entry(const Log *log, Worker *worker, const Entry *entry)
{
    const Setting *setting = entry->setting;
    worker_start(worker, log->source, entry->line);
    worker->may_be_cut = entry->cut && strchr("0123456789.", entry->text.p[entry->text.n - 1]);
    worker->cells[RESULT_PRODUCER] = setting->producer->program;
    for (const PassedColumn *it = setting->known; it < setting->known + setting->count; it++)
        output_row_put(&worker->out, it->slot, it->name, setting->facts[it->column]);
    Str notes = setting->facts[FACT_NOTES], key, value;
    while (notes.n && extra_next(&notes, &key, &value)) {
        /* A standard cell could not point at an unescaped copy. */
        if (memchr(value.p, '\\', value.n) && names_find(NAMES(result_columns), key) == NO_COLUMN)
            value = extra_unescape(value, &worker->scratch);
        if (!cell_set_named(worker, key, value))
            return false;
    }
    return setting->producer->row(worker, entry);
}

/* The first row is rehearsed, to show which columns the table needs. A fault in it is reported when
 * it is read in earnest. */
static inline void queue(Stream *stream, Str text, uint64_t line, bool cut)
{
    Log *log = stream->log;
    Batch *batch = log->batch;
    RESERVE(batch->entries, batch->capacity, batch->count + 1);
    Entry *entry = &batch->entries[batch->count++];
    *entry = (Entry){text, line, stream->header, setting_of(stream), stream->mark, cut};
    log->rows++;
    if (tidy.columns.fixed)
        return;
    Buf unheard = {0};
    Buf *messages = messages_hold(&unheard);
    write_entry(log, &tidy.workers[batch - batches], entry);
    messages_hold(messages);
    buf_free(&unheard);
    tidy_fix();
}

static Str copy_for_block(const Stream *stream, Str text)
{
    char *copy = arena_allocate(&stream->log->batch->memory, text.n + SCAN_WIDTH);
    copy_text(copy, text);
    return (Str){copy, text.n};
}

/* A message may have taken the start of a row with it: the "30" of "3000", or "ge" of "gemv". */
static bool lacks_start(const Stream *stream, Str line)
{
    if (stream->log->above_use != LINE_NOISE || !stream->header || !stream_below_prose(stream))
        return false;
    const BoundField *at = stream->header->bound.at;
    Str cell = str_cut(&line, stream->header->header.separator);
    cell = csv_unwrap(str_cut(&cell, ' '));
    if (at[RESULT_FUNCTION].column == 0) /* rotg and rotmg have no model */
        return !routine_find(cell, false) && !str_starts(cell, "rot");
    if (at[RESULT_TYPE].column == 0)
        return !type_find(cell);
    return !cell.n || str_ends(cell, "\"") ||
           (is_digit(*cell.p) && is_digit(*stream->log->above.p));
}

LineUse stream_take_row(Stream *stream, Str line)
{
    if (lacks_start(stream, line))
        return stream_fail_torn(stream);
    queue(stream, line, stream->line, stream->cut);
    return LINE_DATA;
}

/* `held` has the number, the text and a line end of each line. */
LineUse stream_hold(Stream *stream, Str line)
{
    if (lacks_start(stream, line))
        return stream_fail_torn(stream);
    buf_add(&stream->held, (Str){(const char *)&stream->line, sizeof stream->line});
    buf_add(&stream->held, line);
    buf_char(&stream->held, '\n');
    return LINE_DATA;
}

bool stream_release(Stream *stream)
{
    uint64_t line;
    for (Str held = buf_str(&stream->held); held.n;) {
        memcpy(&line, held.p, sizeof line);
        held = str_from(held, sizeof line);
        queue(stream, copy_for_block(stream, str_cut(&held, '\n')), line,
              stream->cut && line == stream->line);
    }
    stream->held.n = 0;
    return true;
}

static void add_quoted(Buf *line, Str text)
{
    buf_put(line, line->n ? ",\"" : "\"");
    for (size_t i = 0; i < text.n; i++)
        buf_repeat(line, text.p[i], text.p[i] == '"' ? 2 : 1);
    buf_char(line, '"');
}

LineUse stream_take_pairs(Stream *stream, Str pairs, uint64_t line)
{
    Buf titles = {0}, cells = {0}, plain = {0};
    for (Str key, value; extra_next(&pairs, &key, &value);) {
        add_quoted(&titles, extra_unescape(key, &plain));
        add_quoted(&cells, extra_unescape(value, &plain));
    }
    const LineUse use = stream_take_header(stream, buf_str(&titles), buf_str(&titles), 0);
    if (use != LINE_BAD)
        queue(stream, copy_for_block(stream, buf_str(&cells)), line, false);
    buf_free(&titles);
    buf_free(&cells);
    buf_free(&plain);
    return use == LINE_BAD ? LINE_BAD : LINE_NOTED;
}

static bool finish(Stream *stream)
{
    return !stream->producer || !stream->producer->finish || stream->producer->finish(stream);
}

static void hand_over(Stream *stream, const Producer *producer)
{
    for (Fact i = 0; i < FACTS; i++)
        stream->facts[i].n = i == FACT_RANK ? stream->facts[i].n : 0;
    stream->producer = stream->log->opened = producer;
    stream->header = NULL;
    memset(stream->state, 0, sizeof stream->state);
    stream->text.n = stream->held.n = stream->mark = 0;
    stream->log->stamp++;
}

/* Whether the line above may have met a terminal's edge: no line near it is wider. */
static bool is_at_edge(Log *log)
{
    const size_t width = log->above_width;
    if (log->above_use == LINE_NOISE || width < 60)
        return false;
    for (Str rest = log->rest; rest.n && width != log->own_width;)
        log->own_width = str_line(&rest).n > width ? width : log->own_width;
    return width != log->own_width;
}

/* Whether noise is the end of the line above. Below a message, it is if it has most of a row's
 * figures. Below an edge, it is if it has any, or at a usual width, if it is anything but prose. */
static bool is_torn_end(const Stream *stream, Str line)
{
    Log *log = stream->log;
    const bool may_be_figures =
        stream->header && (!is_letter(*line.p) || line.p[1] == ' ' || is_digit(line.p[line.n - 1]));
    const size_t figures = may_be_figures ? count_figures(line) : 0;
    if (figures && log->above_use == LINE_DATA)
        return has_prose(log->above) || is_at_edge(log);
    if (figures && 2 * figures >= stream->header->header.names.count && has_prose(log->above))
        return true;
    return log->above_width && (log->above_width % 20 == 0 || log->above_width == 132) &&
           !has_prose(line) && !is_rule_line(line) && !strchr("%#`", *line.p) && is_at_edge(log);
}

static LineUse frame_noise(Stream *stream, Str line)
{
    Log *log = stream->log;
    if (log->opened && log->above_use != LINE_DATA && tears_clue(log->above, line))
        return stream_fail_torn(stream);
    const Producer *next = producer_opened(line, stream->producer,
                                           OPENS_PART | (stream->lists_calls ? OPENS_CALLS : 0));
    /* Where only one rank prints the header, it holds for the others too. */
    const bool borrows = !next && !stream->header && stream != &log->unranked && log->latest &&
                         is_plainly_row(&log->latest->header, line);
    next = borrows ? log->latest_producer : next;
    if (next && next != stream->producer) {
        if (!finish(stream))
            return LINE_BAD;
        hand_over(stream, next);
    }
    stream->header = borrows ? log->latest : stream->header;
    if (next)
        return next->frame(stream, line);
    if (is_torn_end(stream, line))
        return stream_fail_torn(stream);
    if (!log->latest && (is_digit(line.p[line.n - 1]) || line.p[line.n - 1] == ',') &&
        count_figures(line) > 1)
        buf_set(&log->stray, line);
    if (log->rows || !(stream->producer || (log->opened && log->opened->opens(line))))
        return LINE_NOISE;
    if (!log->figures_line && count_figures(line) >= 3)
        log->figures_line = stream->line;
    if (!log->complaint.n && is_complaint(line)) {
        buf_set(&log->complaint, str_head(line, LONGEST_FACT));
        log->complaint_line = stream->line;
    }
    return LINE_NOISE;
}

static Stream *stream_of_rank(Log *log, Str rank, uint64_t line)
{
    bool is_new;
    Stream *stream = groups_enter(&log->ranked, rank, &is_new);
    if (is_new) {
        *stream = (Stream){.log = log, .lists_calls = log->unranked.lists_calls};
        stream_set(stream, FACT_RANK, rank);
    }
    if (groups_count(&log->ranked) <= RANK_LIMIT)
        return stream;
    fail_at(log->source.p, line, "more than the limit of %d ranks", RANK_LIMIT);
    return NULL;
}

static inline bool frame_line(Log *log, char *text, size_t size, bool coloured, uint64_t number,
                              bool cut)
{
    Stream *stream = &log->unranked;
    Str line = without_line_end((Str){text, size});
    const size_t width = size - (size && text[size - 1] == '\r');
    if (coloured || !log->prefixes.unnumbered || !size || !is_letter(*text)) {
        line = without_prefixes(&log->prefixes, line, number);
        while (line.n && is_blank(*line.p))
            line = str_from(line, 1);
        const Str rank = log->prefixes.rank;
        if (rank.n && line.n && !(stream = stream_of_rank(log, rank, number)))
            return false;
        if ((uintptr_t)line.p - (uintptr_t)text > size) /* rows must last as long as the block */
            line.p = memcpy(text, line.p, line.n);
    }
    LineUse use = LINE_NOISE;
    if (line.n) {
        stream->line = number;
        stream->cut = cut;
        use = stream->producer ? stream->producer->frame(stream, line) : LINE_NOISE;
        use = use == LINE_NOISE ? frame_noise(stream, line) : use;
    }
    log->own_width = use == LINE_DATA && log->above_width ? log->above_width : log->own_width;
    log->above = line;
    log->above_use = use;
    log->widest = width > log->widest ? width : log->widest;
    log->above_width = width == log->widest ? width : 0;
    return use != LINE_BAD;
}

static bool frame(void *job, Block *block)
{
    Log *log = job;
    log->batch = &batches[block->worker];
    log->batch->count = block->used = 0;
    arena_free(&log->batch->memory);
    log->stamp++;
    const bool coloured =
        memchr(block->text, '\033', block->size) || memchr(block->text, '\xa0', block->size);
    while (block->used < block->size) {
        char *text = block->text + block->used;
        const size_t left = block->size - block->used;
        const char *end = memchr(text, '\n', left);
        if (!end && !block->last)
            break;
        const size_t size = end ? (size_t)(end - text) : left;
        block->used += size + (end != NULL);
        log->rest = (Str){block->text + block->used, block->size - block->used};
        if (!frame_line(log, text, size, coloured, block->line++, !end))
            return false;
    }
    if (log->above.p != log->above_copy.p)
        log->above.p = buf_set(&log->above_copy, log->above);
    bool ok = !block->last || finish(&log->unranked);
    for (size_t i = 0; block->last && ok && i < groups_count(&log->ranked); i++)
        ok = finish(groups_totals(&log->ranked, i));
    return ok;
}

static bool work(void *job, const Block *block)
{
    const Batch *batch = &batches[block->worker];
    for (size_t i = 0; i < batch->count; i++)
        if (!write_entry(job, &tidy.workers[block->worker], &batch->entries[i]))
            return false;
    return true;
}

static bool commit(void *job, const Block *block)
{
    (void)job;
    if (batches[block->worker].count)
        writer_commit(tidy.writer, block->worker);
    return true;
}

static bool fail_no_results(const Log *log)
{
    const char *source = log->source.p;
    if (!log->opened) {
        Input start;
        if (input_open_memory(&start, source, buf_str(&log->start)))
            fail_unknown_format(&start, csvnorm_formats.lacks);
        input_close(&start);
        return false;
    }
    if (log->figures_line)
        return fail_at(source, log->figures_line,
                       "looks like a %s log, but csvnorm knows no header for these figures",
                       log->opened->name);
    if (log->complaint.n)
        return fail_as(REASON_EMPTY, source, log->complaint_line, "holds no results; it says: %.*s",
                       STR_ARG(buf_str(&log->complaint)));
    return fail_as(REASON_EMPTY, source, 0, "looks like a %s log, but holds no results",
                   log->opened->name);
}

static void stream_free(Stream *stream)
{
    for (size_t i = 0; i < FACTS; i++)
        buf_free(&stream->facts[i]);
    buf_free(&stream->text);
    buf_free(&stream->held);
}

static void log_free(Log *log)
{
    for (size_t i = 0; i < groups_count(&log->headers); i++) {
        LogHeader *taken = *(LogHeader **)groups_totals(&log->headers, i);
        header_free(&taken->header);
        free(taken);
    }
    for (size_t i = 0; i < groups_count(&log->ranked); i++)
        stream_free(groups_totals(&log->ranked, i));
    stream_free(&log->unranked);
    groups_free(&log->headers);
    groups_free(&log->ranked);
    Buf *texts[] = {&log->prefixes.scratch, &log->complaint, &log->start, &log->stray, &log->key,
                    &log->above_copy};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buf_free(texts[i]);
}

bool log_read(Input *input, const Producer *expected, bool lists_calls)
{
    static const Stages stages = {frame, work, commit};
    batches = batches ? batches : workers_state(sizeof *batches);
    Log log = {.source = str_of(input->name),
               .unranked = {.log = &log, .lists_calls = lists_calls},
               .ranked.size = sizeof(Stream),
               .headers.size = sizeof(LogHeader *),
               .opened = expected,
               .above = STR_INIT("")};
    buf_add(&log.start, expected ? STR("") : input_head(input));
    const bool ok = tidy_admit(true, input->name) && blocks_run(input, &stages, &log) &&
                    (log.rows || fail_no_results(&log));
    log_free(&log);
    return ok;
}
