/* Splits a log into runs. Most of a log is of no interest, so outside the tables the reader jumps
 * from one group of letters that could belong to a landmark to the next. */
#include "lib/base/memory.h"
#include "lib/base/typography.h"
#include "lib/io/blocks.h"
#include "tools/flopsum/formats/cp2k_tables.h"

enum {
    RECOGNISE_WITHIN = 4 * 1024 * 1024, /* a batch system may first print a line for each rank */
    STRAY_LINES = 20,                   /* so many in a row end a pasted T I M I N G table */
};

typedef enum { IN_TEXT, IN_BANNER, IN_BLOCK, IN_TIMING, IN_MESSAGES } Section;

typedef struct {
    Cp2kReading *reading;
    LogLine line;
    Section section;
    BlockLayout layout;
    size_t strays; /* lines since the table's last row */
    Cp2kRun run;
    Buf plain; /* the line, if it had to be respelt */
    bool started;
    bool gpu; /* DBCSR's settings come before the run's start, so they are kept apart */
} Reader;

bool fail_cut_off(const LogLine *line, const char *table)
{
    return line_fail(line, "%s is cut off: the run looks unfinished, or the copy incomplete",
                     table);
}

RowOutcome reject_row(const LogLine *line, const char *table)
{
    if (line->unterminated)
        fail_cut_off(line, table);
    else
        line_fail(line,
                  "cannot read '%.*s' as a row of %s: the run looks unfinished, or the log was "
                  "edited",
                  STR_ARG(str_trim(str_excerpt(line->text))), table);
    return ROW_BAD;
}

RowOutcome reject_long_table(const LogLine *line, const char *table)
{
    line_fail(line, "%s is longer than the limit of %d rows", table, CP2K_ROW_LIMIT);
    return ROW_BAD;
}

static bool end_run(Reader *reader)
{
    Cp2kRun *run = &reader->run;
    const bool finished = run->has_statistics || run->has_timing;
    const bool ok = !finished || reader->reading->take(reader->reading->job, run);
    reader->reading->abandoned += reader->started && !finished;
    reader->started = run->has_statistics = run->has_timing = run->gpu = false;
    run->version.n = run->ranks.n = run->threads.n = run->names.n = run->routine_count = 0;
    run->message_time = 0;
    return ok;
}

static bool start_run(Reader *reader, Str rest)
{
    (void)rest;
    const bool ok = end_run(reader);
    reader->started = true;
    return ok;
}

static bool note_version(Reader *reader, Str rest)
{
    rest = str_trim(rest);
    str_skip(&rest, "CP2K version");
    buf_set(&reader->run.version, str_excerpt(str_word(&rest)));
    if (str_contains(rest, "Development"))
        buf_put(&reader->run.version, "dev");
    return true;
}

static bool note_count(Buf *fact, Str rest)
{
    int64_t count;
    if (read_count(str_trim(rest), &count))
        buf_set(fact, str_trim(rest));
    return true;
}

static bool note_ranks(Reader *reader, Str rest)
{
    return note_count(&reader->run.ranks, rest);
}

static bool note_threads(Reader *reader, Str rest)
{
    return note_count(&reader->run.threads, rest);
}

static bool start_settings(Reader *reader, Str rest)
{
    (void)rest;
    reader->gpu = false;
    return true;
}

static bool note_devices(Reader *reader, Str rest)
{
    reader->gpu = !str_is(str_word(&rest), "0");
    return true;
}

static bool note_gpu_switch(Reader *reader, Str rest)
{
    reader->gpu &= !str_is(str_word(&rest), "F");
    return true;
}

static bool start_banner(Reader *reader, Str rest)
{
    (void)rest;
    reader->section = IN_BANNER;
    return true;
}

static bool start_block(Reader *reader, Str rest)
{
    Cp2kRun *run = &reader->run;
    if (run->has_statistics && !end_run(reader))
        return false;
    run->statistics =
        (Statistics){.shapes = run->statistics.shapes, .capacity = run->statistics.capacity};
    run->has_statistics = true;
    run->gpu = reader->gpu;
    reader->gpu = false;
    reader->layout = (BlockLayout){.by_device = !str_contains(rest, "SMM")};
    reader->section = IN_BLOCK;
    return true;
}

static bool start_timing(Reader *reader, Str rest)
{
    (void)rest;
    if (reader->run.has_timing && !end_run(reader))
        return false;
    reader->run.has_timing = true;
    reader->section = IN_TIMING;
    return true;
}

static bool start_messages(Reader *reader, Str rest)
{
    (void)rest;
    reader->section = IN_MESSAGES;
    return true;
}

/* A line that begins with these words, however far apart. Each holds one of the
 * landmark_clues(). */
typedef struct {
    const char *words;
    bool (*act)(Reader *reader, Str rest);
    bool telling; /* only CP2K and DBCSR print it */
} Landmark;

static const Landmark landmarks[] = {
    {"**** **** ****** ** PROGRAM STARTED AT", start_run, true},
    {"CP2K| version string:", note_version, true},
    {"GLOBAL| Total number of message passing processes", note_ranks, true},
    {"GLOBAL| Number of threads for this process", note_threads, true},
    {"DBCSR| Multiplication driver", start_settings, true},
    {"DBCSR| CPU Multiplication driver", start_settings, true},
    {"DBCSR| ACC: Number of devices/node", note_devices, true},
    {"DBCSR| ACC: GPU backend is enabled", note_gpu_switch, true},
    {"- DBCSR STATISTICS", start_banner, true},
    {"COUNTER TOTAL BLAS", start_block, true},
    {"COUNTER CPU GPU", start_block, true},
    {"COUNTER CPU ACC", start_block, true},
    {"SUBROUTINE CALLS ASD SELF TIME", start_timing, true},
    {"ROUTINE CALLS TOT TIME", start_messages, false},
};

/* Bit i: p[i + distance] is a, b or c, or lies too far to tell. */
ALWAYS_INLINE uint64_t scan_ahead(const char *p, unsigned distance, char a, char b, char c)
{
    return ~(~scan_match(p + 1, a, b, c) >> (distance - 1));
}

/* Where "T[EI][DRNS]", "K| v", "L| [TN]" or "R| [MCA]" may start. */
ALWAYS_INLINE uint64_t landmark_clues(const char *p)
{
    const uint64_t pairs = scan_byte(p, 'T') & scan_ahead(p, 1, 'E', 'I', 'I');
    const uint64_t bars = scan_ahead(p, 1, '|', '|', '|');
    uint64_t clues = 0;
    if (pairs)
        clues = pairs & (scan_ahead(p, 2, 'D', 'R', 'N') | scan_ahead(p, 2, 'S', 'S', 'S'));
    if (bars)
        clues |= bars & ((scan_byte(p, 'K') & scan_ahead(p, 3, 'v', 'v', 'v')) |
                         (scan_byte(p, 'L') & scan_ahead(p, 3, 'T', 'N', 'N')) |
                         (scan_byte(p, 'R') & scan_ahead(p, 3, 'M', 'C', 'A')));
    return clues;
}

/* The start of the first line from `at` on that may be a landmark, or `end`. Counts the lines that
 * it passes. */
SCAN_HOT static const char *skip_text(const char *at, const char *end, uint64_t *lines)
{
    uint64_t passed = 0;
    for (const char *p = at; p < end; p += SCAN_WIDTH) {
        const uint64_t within = scan_first((size_t)(end - p));
        const uint64_t clues = landmark_clues(p) & within, ends = scan_byte(p, '\n') & within;
        if (clues) {
            *lines += passed + scan_count(ends & scan_first(scan_lowest(clues)));
            const char *before = memrchr(at, '\n', (size_t)(p - at) + scan_lowest(clues));
            return before ? before + 1 : at;
        }
        passed += scan_count(ends);
    }
    *lines += passed;
    return end;
}

/* Takes off the indent, the "> " of a quotation and the "12: " of srun --label. */
static inline Str without_margin(Str line)
{
    size_t at = 0;
    for (;;) {
        while (at < line.n && (line.p[at] == ' ' || line.p[at] == '\t' || line.p[at] == '>'))
            at++;
        size_t after = at;
        while (after < line.n && is_digit(line.p[after]))
            after++;
        if (after == at || after == line.n || line.p[after] != ':')
            return str_from(line, at);
        at = after + 1;
    }
}

/* Mail and web pages keep a pasted table's columns with no-break spaces, so the start of a line
 * shows whether it has any. */
static inline Str line_as_printed(Str line, Buf *scratch)
{
    return without_margin(
        may_be_typeset(str_head(line, SCAN_WIDTH)) ? plain_typography(line, scratch) : line);
}

static inline bool skip_words(Str *text, const char *words)
{
    size_t at = 0;
    for (; *words; words++) {
        if (at == text->n || (*words == ' ' ? !is_blank(text->p[at]) : text->p[at] != *words))
            return false;
        at++;
        while (*words == ' ' && at < text->n && is_blank(text->p[at]))
            at++;
    }
    *text = str_from(*text, at);
    return true;
}

/* Takes the landmark's words off `*text`. NULL if the line is none. */
static const Landmark *find_landmark(Str *text)
{
    for (size_t i = 0; text->n && i < COUNT_OF(landmarks); i++)
        if (*text->p == *landmarks[i].words && skip_words(text, landmarks[i].words))
            return &landmarks[i];
    return NULL;
}

static RowOutcome read_table_row(Reader *reader)
{
    switch (reader->section) {
    case IN_BLOCK:
        return cp2k_block_row(&reader->run.statistics, &reader->layout, &reader->line);
    case IN_TIMING:
        return cp2k_timing_row(&reader->run, &reader->line, reader->reading->wants_routines);
    case IN_MESSAGES:
        return cp2k_message_row(&reader->run, &reader->line);
    default:
        return ROW_FOREIGN;
    }
}

/* Warnings and other programs' output may fall inside a table, but no landmark does. */
static bool read_line(Reader *reader)
{
    const RowOutcome outcome = read_table_row(reader);
    reader->strays = outcome == ROW_FOREIGN ? reader->strays + 1 : 0;
    if (outcome == ROW_LAST || (reader->section == IN_TIMING && reader->strays == STRAY_LINES))
        reader->section = IN_TEXT;
    if (outcome != ROW_FOREIGN)
        return outcome != ROW_BAD;
    Str rest = reader->line.text;
    const Landmark *landmark = find_landmark(&rest);
    if (!landmark)
        return true;
    if (reader->section == IN_BLOCK ||
        (reader->section == IN_BANNER && landmark->act != start_block))
        return fail_cut_off(&reader->line, BLOCK_TITLE);
    reader->section = IN_TEXT;
    reader->strays = 0;
    return landmark->act(reader, rest);
}

/* `*number` counts the lines. */
static bool read_lines(Reader *reader, Str lines, uint64_t *number)
{
    const char *at = lines.p, *const end = at + lines.n;
    while (at < end) {
        if (reader->section == IN_TEXT && (at = skip_text(at, end, number)) == end)
            break;
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        Str text = {at, (size_t)((line_end ? line_end : end) - at)};
        at += text.n + (line_end != NULL);
        text.n -= text.n && text.p[text.n - 1] == '\r';
        reader->line.number = (*number)++;
        reader->line.text = line_as_printed(text, &reader->plain);
        reader->line.unterminated = !line_end;
        if (!read_line(reader))
            return false;
    }
    return true;
}

static bool read_block(void *reader, Block *block)
{
    if (!block->last) {
        const char *last = memrchr(block->text, '\n', block->size);
        block->used = last ? (size_t)(last + 1 - block->text) : 0;
    }
    return read_lines(reader, (Str){block->text, block->used}, &block->line);
}

static bool end_input(Reader *reader)
{
    const LogLine *line = &reader->line;
    if (reader->section == IN_BANNER || reader->section == IN_BLOCK)
        return fail_cut_off(line, BLOCK_TITLE);
    /* A pasted table may lack its closing rule, but then some whole line follows it. */
    if (reader->section == IN_TIMING && reader->strays <= line->unterminated)
        return fail_cut_off(line, TIMING_TITLE);
    return end_run(reader);
}

bool cp2k_read(Input *input, Cp2kReading *reading)
{
    static const Stages stages = {.frame = read_block};
    Reader reader = {.reading = reading, .line.source = input->name};
    uint64_t line = 1;
    const bool ok = (input_ends_in_head(input) ? read_lines(&reader, input_head(input), &line)
                                               : blocks_run(input, &stages, &reader)) &&
                    end_input(&reader);
    Cp2kRun *run = &reader.run;
    Buf *const texts[] = {&run->version, &run->ranks, &run->threads, &run->names, &reader.plain};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buf_free(texts[i]);
    free(run->statistics.shapes);
    free(run->routines);
    return ok;
}

static bool has_landmark(Str text)
{
    const char *const end = text.p + text.n;
    uint64_t lines = 0;
    Buf plain = {0};
    bool found = false;
    while (text.n && !found) {
        text = str_from(text, (size_t)(skip_text(text.p, end, &lines) - text.p));
        Str line = line_as_printed(str_line(&text), &plain);
        const Landmark *landmark = find_landmark(&line);
        found = landmark && landmark->telling;
    }
    buf_free(&plain);
    return found;
}

bool cp2k_recognise(Input *input)
{
    return has_landmark(input_head(input)) ||
           (!input_ends_in_head(input) && has_landmark(input_peek(input, RECOGNISE_WITHIN)));
}
