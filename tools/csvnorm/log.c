#include "tools/csvnorm/log.h"

#include "lib/io/blocks.h"
#include "lib/io/prefix.h"
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

enum { RANK_LIMIT = 50000, HEADER_LIMIT = 10000, LONGEST_FACT = 256 };

/* The facts of one stream at one time. It lasts as long as its block. */
struct Setting {
    const Producer *producer;
    Str facts[FACTS];
    Slot slots[FACT_NOTES];
    Str values[FACT_NOTES];
    size_t count;
};

/* The rows of one block. */
typedef struct {
    _Alignas(CACHE_LINE) Entry *entries;
    size_t count, capacity;
    Arena memory;
} Batch;

/* The headers of one producer. */
typedef struct {
    Interner keys;
    LogLayout **each;
    size_t capacity;
} Layouts;

struct Log {
    Sheet *sheet;
    Str source;
    bool lists_calls, known;
    Prefixes prefixes;
    Batch *batches; /* by worker */
    Batch *batch;   /* the one being framed */
    Str rest;       /* of its block */
    uint64_t stamp; /* changes with each block and each fact */
    Stream unranked, *ranked;
    size_t ranked_capacity;
    Interner ranks;
    Layouts layouts[PRODUCERS];
    uint64_t rows, complaint_line;
    Buf complaint;
    /* The last header of any rank, and the last line of noise before there was one. */
    const LogLayout *latest;
    const Producer *latest_producer;
    Buf line_above;
};

bool log_lists_calls(const Log *log)
{
    return log && log->lists_calls;
}

LineUse stream_fail(const Stream *stream, uint64_t line, const char *problem)
{
    fail_at(stream->log->source.p, line, "%s", problem);
    return LINE_BAD;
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
    if (fact != FACT_NOTES)
        value = str_head(value, LONGEST_FACT);
    if (str_equal(buf_str(&stream->facts[fact]), value))
        return;
    buf_set(&stream->facts[fact], value);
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
    static const char *const names[FACT_NOTES] = {"producer", "device", "function", "type",
                                                  "impl",     "status", "version",  "rank"};
    Log *log = stream->log;
    if (stream->stamp == log->stamp)
        return stream->setting;
    Setting *setting = arena_allocate(&log->batch->memory, sizeof *setting);
    setting->producer = stream->producer;
    for (size_t i = 0; i < FACTS; i++) {
        setting->facts[i] = arena_copy(&log->batch->memory, stream_fact(stream, (Fact)i));
        if (i < FACT_NOTES && setting->facts[i].n) {
            setting->slots[setting->count] = sheet_slot(log->sheet, str_of(names[i]));
            setting->values[setting->count++] = setting->facts[i];
        }
    }
    stream->stamp = log->stamp;
    return stream->setting = setting;
}

static Layouts *layouts_of(const Stream *stream)
{
    size_t i = 0;
    while (producers[i] != stream->producer)
        i++;
    return &stream->log->layouts[i];
}

bool stream_recall_header(Stream *stream, Str key)
{
    if (stream->layout && str_equal(stream->layout->key, key))
        return true;
    const Layouts *layouts = layouts_of(stream);
    const uint32_t id = intern_find(&layouts->keys, key);
    if (id != NOT_INTERNED)
        stream->layout = layouts->each[id];
    return id != NOT_INTERNED;
}

LineUse stream_take_header(Stream *stream, Str key, Str titles)
{
    if (stream_recall_header(stream, key))
        return LINE_TAKEN;
    const Producer *producer = stream->producer;
    Layouts *layouts = layouts_of(stream);
    Header parsed;
    if (layouts->keys.count == HEADER_LIMIT)
        return stream_fail(stream, stream->line, "more than the limit of 10000 different headers");
    const char separator =
        (char)(str_contains(titles, "\t") ? '\t' : separators_in(titles).each[0]);
    if (!separator || !header_parse(&parsed, titles, separator))
        return stream_fail(stream, stream->line, "the header is cut off, or has over 4096 columns");
    const uint32_t id = intern(&layouts->keys, key);
    if (id == layouts->capacity)
        layouts->each = grow(layouts->each, &layouts->capacity, id + 1, sizeof(LogLayout *));
    LogLayout *layout = layouts->each[id] = allocate(1, sizeof *layout);
    *layout = (LogLayout){.header = parsed, .key = layouts->keys.keys[id]};
    Header *header = &layout->header;
    header->source = stream->log->source.p;
    header->line = stream->line;
    header->guarded = false;
    header->binding = arena_allocate(&header->memory, producer->binding_size);
    header_settle_marks(header, stream->log->rest);
    /* A spreadsheet may have respelt only the cells that had no padding. */
    if (separator == ';' && header->marks.comma == READS_THOUSANDS)
        header->marks.comma = READS_AMBIGUOUS;
    Str *names = mapping_names(header, producer->aliases);
    producer->bind(header, names);
    layout->mapping = mapping_make(stream->log->sheet, header, names);
    const Str above = stream->log->latest ? STR("") : buf_str(&stream->log->line_above);
    stream->layout = stream->log->latest = layout;
    stream->log->latest_producer = producer;
    if (above.n && is_plainly_row(header, above))
        return stream_fail(stream, stream->line,
                           "there is a row above this header, and none of its own");
    return LINE_TAKEN;
}

static inline bool write_entry(const Log *log, Draft *draft, const Entry *entry)
{
    const Setting *setting = entry->setting;
    draft_start(draft, log->source, entry->line);
    for (size_t i = 0; i < setting->count; i++)
        draft_put(draft, setting->slots[i], setting->values[i]);
    return (!setting->facts[FACT_NOTES].n || draft_set_notes(draft, setting->facts[FACT_NOTES])) &&
           setting->producer->row(draft, entry);
}

/* The first row shows which columns the sheet needs. A fault in it is reported when it is read in
 * earnest. */
static void rehearse(const Log *log, const Entry *entry)
{
    Buf unheard = {0};
    Buf *messages = messages_hold(&unheard);
    write_entry(log, &log->sheet->drafts[log->batch - log->batches], entry);
    messages_hold(messages);
    buf_free(&unheard);
    sheet_fix(log->sheet);
}

static inline void queue(Stream *stream, Str text, uint64_t line, bool cut)
{
    Log *log = stream->log;
    Batch *batch = log->batch;
    RESERVE(batch->entries, batch->capacity, batch->count + 1);
    Entry *entry = &batch->entries[batch->count++];
    *entry = (Entry){text, line, stream->layout, setting_of(stream), cut};
    log->rows++;
    if (!log->sheet->fixed)
        rehearse(log, entry);
}

LineUse stream_take_row(Stream *stream, Str line)
{
    queue(stream, line, stream->line, stream->cut);
    return LINE_TAKEN;
}

void stream_take_held_row(Stream *stream)
{
    const size_t size = stream->held.n;
    char *copy = arena_allocate(&stream->log->batch->memory, size + SCAN_WIDTH);
    copy_text(copy, buf_str(&stream->held));
    queue(stream, (Str){copy, size}, stream->held_line,
          stream->cut && stream->held_line == stream->line);
    stream->held.n = 0;
}

static bool finish(Stream *stream)
{
    return !stream->producer || !stream->producer->finish || stream->producer->finish(stream);
}

static void hand_over(Stream *stream, const Producer *producer)
{
    for (size_t i = 0; i < FACTS; i++)
        if (i != FACT_RANK)
            stream_set(stream, (Fact)i, STR(""));
    stream->producer = producer;
    stream->layout = NULL;
    stream->awaited = stream->command_line = stream->idle_commands = stream->held.n = 0;
    stream->unanswered = 0;
    stream->number = 0;
    memset(stream->flags, 0, sizeof stream->flags);
    stream->log->stamp++;
    stream->log->known = true;
}

static bool frame_noise(Stream *stream, Str line)
{
    Log *log = stream->log;
    const Producer *next = NULL;
    for (size_t i = 0; i < PRODUCERS && !next; i++)
        if (producers[i] != stream->producer && producers[i]->opens(log, line))
            next = producers[i];
    /* Where only one rank prints the header, it holds for the others too. */
    const bool borrows =
        !next && !stream->layout && log->latest && is_plainly_row(&log->latest->header, line);
    next = borrows ? log->latest_producer : next;
    if (next && next != stream->producer) {
        if (!finish(stream))
            return false;
        hand_over(stream, next);
    }
    if (borrows)
        stream->layout = log->latest;
    if (next)
        return next->frame(stream, line) != LINE_BAD;
    if (!log->latest)
        buf_set(&log->line_above, line);
    if (!log->rows && !log->complaint.n && is_complaint(log, line)) {
        buf_set(&log->complaint, str_head(line, LONGEST_FACT));
        log->complaint_line = stream->line;
    }
    return true;
}

static Stream *stream_of_rank(Log *log, Str rank, uint64_t line)
{
    const size_t known = log->ranks.count;
    const uint32_t id = intern(&log->ranks, rank);
    if (id < known)
        return &log->ranked[id];
    RESERVE(log->ranked, log->ranked_capacity, known + 1);
    log->ranked[id] = (Stream){.log = log};
    stream_set(&log->ranked[id], FACT_RANK, rank);
    if (known < RANK_LIMIT)
        return &log->ranked[id];
    fail_at(log->source.p, line, "more than the limit of %d ranks", RANK_LIMIT);
    return NULL;
}

static inline bool frame_line(Log *log, char *text, size_t size, bool coloured, uint64_t number,
                              bool cut)
{
    Stream *stream = &log->unranked;
    Str line = without_line_end((Str){text, size});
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
    if (!line.n)
        return true;
    stream->line = number;
    stream->cut = cut;
    const LineUse use = stream->producer ? stream->producer->frame(stream, line) : LINE_NOISE;
    return use == LINE_NOISE ? frame_noise(stream, line) : use == LINE_TAKEN;
}

static bool finish_all(Log *log)
{
    bool ok = finish(&log->unranked);
    for (size_t i = 0; ok && i < log->ranks.count; i++)
        ok = finish(&log->ranked[i]);
    return ok;
}

static bool frame(void *job, Block *block)
{
    Log *log = job;
    log->batch = &log->batches[block->worker];
    log->batch->count = block->used = 0;
    arena_free(&log->batch->memory);
    log->stamp++;
    const bool coloured = memchr(block->text, '\033', block->size) != NULL;
    while (block->used < block->size) {
        char *text = block->text + block->used;
        const size_t left = block->size - block->used;
        const char *end = memchr(text, '\n', left);
        if (!end && !block->last)
            return true;
        const size_t size = end ? (size_t)(end - text) : left;
        block->used += size + (end != NULL);
        log->rest = (Str){block->text + block->used, block->size - block->used};
        if (!frame_line(log, text, size, coloured, block->line++, !end))
            return false;
    }
    return !block->last || finish_all(log);
}

static bool work(void *job, const Block *block)
{
    const Log *log = job;
    const Batch *batch = &log->batches[block->worker];
    Draft *draft = &log->sheet->drafts[block->worker];
    for (size_t i = 0; i < batch->count; i++)
        if (!write_entry(log, draft, &batch->entries[i]))
            return false;
    return true;
}

static bool commit(void *job, const Block *block)
{
    const Log *log = job;
    if (log->batches[block->worker].count)
        writer_commit(log->sheet->writer, block->worker);
    return true;
}

static bool fail_no_results(const Input *input, const Log *log)
{
    if (log->complaint.n)
        return fail_as(REASON_EMPTY, input->name, log->complaint_line,
                       "holds no results; it says: %.*s", STR_ARG(buf_str(&log->complaint)));
    return log->known ? fail_as(REASON_EMPTY, input->name, 0,
                                "holds no results: the run may have died early")
                      : fail_unknown_format(&(Input){.name = input->name}, csvnorm_formats.lacks);
}

static void stream_free(Stream *stream)
{
    for (size_t i = 0; i < FACTS; i++)
        buf_free(&stream->facts[i]);
    buf_free(&stream->held);
}

static void log_free(Log *log)
{
    for (size_t i = 0; i < thread_count(); i++) {
        free(log->batches[i].entries);
        arena_free(&log->batches[i].memory);
    }
    for (Layouts *layouts = log->layouts; layouts < log->layouts + PRODUCERS; layouts++) {
        for (size_t i = 0; i < layouts->keys.count; i++) {
            header_free(&layouts->each[i]->header);
            free(layouts->each[i]);
        }
        free(layouts->each);
        interner_free(&layouts->keys);
    }
    for (size_t i = 0; i < log->ranks.count; i++)
        stream_free(&log->ranked[i]);
    stream_free(&log->unranked);
    free(log->ranked);
    free(log->batches);
    interner_free(&log->ranks);
    buf_free(&log->prefixes.scratch);
    buf_free(&log->complaint);
    buf_free(&log->line_above);
}

static bool read_log(Input *input, Sheet *sheet, bool lists_calls)
{
    static const Stages stages = {frame, work, commit};
    if (!sheet_admit(sheet, SHEET_RESULTS, input->name))
        return false;
    Log log = {.sheet = sheet,
               .source = str_of(input->name),
               .lists_calls = lists_calls,
               .batches = allocate_aligned(thread_count(), sizeof(Batch)),
               .unranked.log = &log};
    const bool ok = blocks_run(input, &stages, &log) && (log.rows || fail_no_results(input, &log));
    log_free(&log);
    return ok;
}

bool log_read(Input *input, void *sheet)
{
    return read_log(input, sheet, false);
}

bool log_read_calls(Input *input, void *sheet)
{
    return read_log(input, sheet, true);
}
