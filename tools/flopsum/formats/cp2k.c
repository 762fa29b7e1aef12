/* Splits a log into runs. Most of a log is of no interest, so outside the tables the reader passes
 * over every line whose first letters are those of no landmark. */
#include "lib/base/typography.h"
#include "lib/io/blocks.h"
#include "lib/io/prefix.h"
#include "tools/flopsum/formats/cp2k_tables.h"

#include <pthread.h>

enum {
    RECOGNISE_WITHIN = 4 * 1024 * 1024
}; /* a batch system may first print a line for each rank */

typedef enum { IN_TEXT, IN_BANNER, IN_BLOCK, IN_TIMING_BANNER, IN_TIMING, IN_MESSAGES } Section;

typedef struct {
    Cp2kReading *reading;
    LogLine line;
    Prefixes prefixes;
    Buf plain; /* the line, if it had to be respelt */
    Section section;
    BlockLayout block;
    TimingLayout timing;
    Cp2kRun run;
    bool gpu; /* DBCSR's settings come before the run's start, so they are kept apart */
} Reader;

/* What a line means that begins with certain words. Those below FACTS give that fact. */
typedef enum {
    SIGN_START = FACTS,
    SIGN_SETTINGS,
    SIGN_DEVICES,
    SIGN_GPU_SWITCH,
    SIGN_BANNER,
    SIGN_BLOCK,
    SIGN_TIMING_BANNER,
    SIGN_TIMING,
    SIGN_MESSAGES,
    SIGN_WARNING,
} Sign;

typedef struct {
    const char *words; /* however far apart */
    unsigned sign;
    bool telling; /* only CP2K and DBCSR print it */
} Landmark;

static const Landmark landmarks[] = {
    {"**** **** ****** ** PROGRAM STARTED AT", SIGN_START, true},
    {"CP2K| version string:", FACT_VERSION, true},
    {"GLOBAL| Total number of message passing processes", FACT_RANKS, true},
    {"GLOBAL| Number of threads for this process", FACT_THREADS, true},
    {"GLOBAL| Number of distributed systems (nodes)", FACT_NODES, true},
    {"GLOBAL| Project name", FACT_PROJECT, true},
    {"- Atoms:", FACT_ATOMS, false},
    {"DBCSR| Multiplication driver", SIGN_SETTINGS, true},
    {"DBCSR| CPU Multiplication driver", SIGN_SETTINGS, true},
    {"DBCSR| ACC: Number of devices/node", SIGN_DEVICES, true},
    {"DBCSR| ACC: GPU backend is enabled", SIGN_GPU_SWITCH, true},
    {"- DBCSR STATISTICS", SIGN_BANNER, true},
    {"COUNTER TOTAL BLAS", SIGN_BLOCK, true},
    {"COUNTER CPU GPU", SIGN_BLOCK, true},
    {"COUNTER CPU ACC", SIGN_BLOCK, true},
    {"- T I M I N G", SIGN_TIMING_BANNER, false},
    {"SUBROUTINE CALLS ASD SELF TIME", SIGN_TIMING, true},
    {"ROUTINE CALLS TOT TIME", SIGN_MESSAGES, false},
    {"*** ", SIGN_WARNING, false},
    {"Warning: ", SIGN_WARNING, false},
};

/* For a line's first and second byte after the indent, and for the first of its second word: a bit
 * for each landmark that may have it. */
static uint32_t landmarks_with[3][UINT8_MAX + 1];

static void index_landmarks(void)
{
    for (size_t i = 0; i < COUNT_OF(landmarks); i++) {
        const char *words = landmarks[i].words, second = strchr(words, ' ')[1];
        landmarks_with[0][(uint8_t)words[0]] |= 1U << i;
        landmarks_with[1][(uint8_t)words[1]] |= 1U << i;
        for (size_t c = 0; c <= UINT8_MAX; c++)
            landmarks_with[2][c] |= (uint32_t)(!second || c == (uint8_t)second) << i;
    }
    landmarks_with[1]['\t'] = landmarks_with[1][0xC2] = landmarks_with[1][' '];
}

static inline uint32_t landmarks_starting(const char *p)
{
    const uint32_t some = landmarks_with[0][(uint8_t)p[0]] & landmarks_with[1][(uint8_t)p[1]];
    if (!some)
        return 0;
    /* After the first byte of a no-break space, anything may follow. */
    const uint64_t blanks = scan_match(p, ' ', '\t', (char)0xC2), starts = blanks << 1 & ~blanks;
    const uint8_t second = starts ? (uint8_t)p[scan_lowest(starts)] : 0x80;
    return second & 0x80 ? some : some & landmarks_with[2][second];
}

bool fail_cut_off(const LogLine *line, const char *table)
{
    return fail_as(REASON_CUT_OFF, line->source, line->number,
                   "%s is cut off: the run looks unfinished, or the copy incomplete", table);
}

RowOutcome reject_row(const LogLine *line, const char *table)
{
    if (line->unterminated)
        fail_cut_off(line, table);
    else
        line_fail(line,
                  "cannot read '%.*s' as a row of %s: other output may have broken into it, or the "
                  "layout is not known",
                  STR_ARG(str_excerpt(line->text)), table);
    return ROW_BAD;
}

RowOutcome reject_long_table(const LogLine *line, const char *table)
{
    line_fail(line, "%s is longer than the limit of %d rows", table, CP2K_ROW_LIMIT);
    return ROW_BAD;
}

static bool end_run(Reader *reader, bool last)
{
    Cp2kRun *run = &reader->run;
    const bool finished = run->has_statistics || run->has_timing;
    const bool ok = !finished || reader->reading->take(reader->reading->job, run, last);
    reader->reading->abandoned += run->started && !finished;
    run->names.n = 0;
    *run = (Cp2kRun){.statistics = {run->statistics.shapes, .capacity = run->statistics.capacity},
                     .routines = run->routines,
                     .routine_capacity = run->routine_capacity,
                     .names = run->names};
    return ok;
}

/* A value that other output ran into stays empty. */
static void note_fact(Figure *fact, Fact which, Str rest)
{
    int64_t count;
    str_skip(&rest, "CP2K version");
    const Str value = which == FACT_PROJECT ? rest : str_word(&rest);
    const bool development = str_contains(rest, "(Development");
    const bool whole = which == FACT_PROJECT ||
                       (which == FACT_VERSION ? value.n && is_digit(value.p[value.n - 1]) &&
                                                    (!rest.n || str_ends(rest, ")"))
                                              : !rest.n && read_count(value, &count));
    char *end =
        copy_text(fact->text, str_head(value, whole ? sizeof fact->text - sizeof "dev" : 0));
    end = stpcpy(end, whole && development ? "dev" : "");
    fact->n = (uint8_t)(end - fact->text);
}

/* `rest` follows the landmark's words. */
static bool follow_sign(Reader *reader, unsigned sign, Str rest)
{
    Cp2kRun *run = &reader->run;
    if ((sign == SIGN_START || (sign == SIGN_BLOCK && run->has_statistics) ||
         (sign == SIGN_TIMING && run->has_timing) ||
         (sign == FACT_VERSION && (run->has_statistics || run->has_timing))) &&
        !end_run(reader, false))
        return false;
    switch (sign) {
    case SIGN_START:
        run->started = true;
        break;
    case SIGN_SETTINGS:
        reader->gpu = false;
        break;
    case SIGN_DEVICES:
        reader->gpu = rest.n && *rest.p != '0';
        break;
    case SIGN_GPU_SWITCH:
        reader->gpu &= !str_starts(rest, "F");
        break;
    case SIGN_BANNER:
        reader->section = IN_BANNER;
        break;
    case SIGN_BLOCK:
        run->has_statistics = true;
        run->gpu = reader->gpu;
        reader->gpu = false;
        reader->block = (BlockLayout){.by_device = !str_contains(rest, "SMM")};
        reader->section = IN_BLOCK;
        break;
    case SIGN_TIMING_BANNER:
        reader->section = IN_TIMING_BANNER;
        break;
    case SIGN_TIMING:
        run->has_timing = true;
        reader->timing = (TimingLayout){.width = reader->line.text.n};
        reader->section = IN_TIMING;
        break;
    case SIGN_MESSAGES:
        reader->section = IN_MESSAGES;
        break;
    default:
        note_fact(&run->facts[sign], sign, rest);
    }
    return true;
}

/* Whether something may stand before what CP2K printed: a launcher's prefix, the "> " of a
 * quotation, or the no-break spaces with which mail and web pages keep a table's columns. */
static inline bool may_have_margin(Str text)
{
    return *text.p == '>' || *text.p & 0x80 || may_have_prefix(text);
}

static inline Str without_quotation(Str line)
{
    while (line.n && (is_blank(*line.p) || *line.p == '>'))
        line = str_from(line, 1);
    return line;
}

/* The first line from `at` on that may be a landmark, from its first byte that is no blank; or
 * `end`. Counts the lines that it passes. Adding a line's first bit to the blanks carries it across
 * the indent. */
SCAN_HOT static const char *skip_text(const char *at, const char *end, uint64_t *lines)
{
    uint64_t passed = 0, carry = 1;
    for (const char *p = at; p < end; p += SCAN_WIDTH) {
        const uint64_t within = scan_first((size_t)(end - p));
        const uint64_t ends = scan_byte(p, '\n') & within, blanks = scan_match(p, ' ', '\t', '\t');
        uint64_t firsts;
        carry = __builtin_add_overflow(blanks, ends << 1 | carry, &firsts) | ends >> 63;
        for (firsts &= ~blanks & within; firsts; firsts &= firsts - 1) {
            const char *first = p + scan_lowest(firsts);
            if (landmarks_starting(first) || may_have_margin((Str){first, (size_t)(end - first)})) {
                *lines += passed + scan_count(ends & scan_first(scan_lowest(firsts)));
                return first;
            }
        }
        passed += scan_count(ends);
    }
    *lines += passed;
    return end;
}

/* Takes the next line that matters off `*lines`, into reader->line. `*number` counts the lines. */
ALWAYS_INLINE bool next_line(Reader *reader, Str *lines, uint64_t *number)
{
    const bool numbered = !reader->prefixes.unnumbered;
    if (reader->section == IN_TEXT && !numbered)
        *lines =
            str_from(*lines, (size_t)(skip_text(lines->p, lines->p + lines->n, number) - lines->p));
    if (!lines->n)
        return false;
    const char *end = memchr(lines->p, '\n', lines->n);
    Str text = {lines->p, end ? (size_t)(end - lines->p) : lines->n};
    *lines = str_from(*lines, text.n + 1);
    text.n -= str_ends(text, "\r");
    if (may_be_typeset(str_head(text, SCAN_WIDTH)))
        text = plain_typography(text, &reader->plain);
    LogLine *line = &reader->line;
    line->number = (*number)++;
    line->unterminated = !end;
    line->padded = str_ends(text, "%     ") || str_is(text, "     ");
    text = without_quotation(text);
    if (numbered || may_have_prefix(text))
        text = without_quotation(without_prefixes(&reader->prefixes, text, line->number));
    line->text = without_line_end(text);
    return true;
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
    *text = str_trim(str_from(*text, at));
    return true;
}

/* Takes the landmark's words off `*text`. NULL if the line is none. */
static const Landmark *find_landmark(Str *text)
{
    for (uint32_t left = text->n > 1 ? landmarks_starting(text->p) : 0; left; left &= left - 1)
        if (skip_words(text, landmarks[scan_lowest(left)].words))
            return &landmarks[scan_lowest(left)];
    return NULL;
}

static RowOutcome read_table_row(Reader *reader)
{
    switch (reader->section) {
    case IN_BLOCK:
        return cp2k_block_row(&reader->run.statistics, &reader->block, &reader->line);
    case IN_TIMING:
        return cp2k_timing_row(&reader->run, &reader->timing, &reader->line,
                               reader->reading->wants_routines);
    case IN_MESSAGES:
        return cp2k_message_row(&reader->run, &reader->line);
    default:
        return ROW_FOREIGN;
    }
}

/* Whether what is being read may end at a landmark, or with SIGN_START at the end of the input. */
static bool may_leave_section(const Reader *reader, unsigned sign)
{
    const Section section = reader->section;
    if (section == IN_BLOCK || (section == IN_BANNER && sign != SIGN_BLOCK))
        return fail_cut_off(&reader->line, BLOCK_TITLE);
    return section != IN_TIMING_BANNER || sign == SIGN_TIMING ||
           fail_cut_off(&reader->line, TIMING_TITLE);
}

/* Warnings and other programs' output may fall inside a table, but no other landmark does. */
static bool read_line(Reader *reader)
{
    const RowOutcome outcome = read_table_row(reader);
    if (outcome == ROW_LAST)
        reader->section = IN_TEXT;
    if (outcome != ROW_FOREIGN)
        return outcome != ROW_BAD;
    Str rest = reader->line.text;
    const Landmark *landmark = find_landmark(&rest);
    if (landmark && landmark->sign == SIGN_WARNING) {
        reader->run.unconverged += str_contains(rest, "SCF run NOT converged");
        reader->run.non_square |= str_contains(rest, "non-square number");
    } else if (landmark) {
        if (!may_leave_section(reader, landmark->sign))
            return false;
        reader->section = IN_TEXT;
        return follow_sign(reader, landmark->sign, rest);
    }
    return true;
}

static bool read_lines(Reader *reader, Str lines, uint64_t *number)
{
    while (next_line(reader, &lines, number))
        if (!read_line(reader))
            return false;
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
    /* A pasted table may lack its closing rule, but then some whole line follows it. */
    if (reader->section == IN_TIMING && !reader->timing.adrift &&
        reader->timing.strays <= reader->line.unterminated)
        return fail_cut_off(&reader->line, TIMING_TITLE);
    return may_leave_section(reader, SIGN_START) && end_run(reader, true);
}

static Reader reader_start(const Input *input, Cp2kReading *reading)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_landmarks);
    return (Reader){.reading = reading, .line.source = input->name};
}

static void reader_free(Reader *reader)
{
    buf_free(&reader->prefixes.scratch);
    buf_free(&reader->plain);
    buf_free(&reader->run.names);
    free(reader->run.statistics.shapes);
    free(reader->run.routines);
}

bool cp2k_read(Input *input, Cp2kReading *reading)
{
    static const Stages stages = {.frame = read_block};
    Reader reader = reader_start(input, reading);
    uint64_t line = 1;
    const bool ok = (input_ends_in_head(input) ? read_lines(&reader, input_head(input), &line)
                                               : blocks_run(input, &stages, &reader)) &&
                    end_input(&reader);
    reader_free(&reader);
    return ok;
}

static bool has_landmark(const Input *input, Str text)
{
    Reader reader = reader_start(input, NULL);
    bool found = false;
    for (uint64_t number = 1; !found && next_line(&reader, &text, &number);) {
        const Landmark *landmark = find_landmark(&reader.line.text);
        found = landmark && landmark->telling;
    }
    reader_free(&reader);
    return found;
}

bool cp2k_recognise(Input *input)
{
    return has_landmark(input, input_head(input)) ||
           (!input_ends_in_head(input) && has_landmark(input, input_peek(input, RECOGNISE_WITHIN)));
}
