/* Tells the subject of each input, and takes its rows through that subject's stages. */
#include "tools/flopsum/subject.h"

#include <omp.h>

extern const Subject counters_subject, loops_subject, events_subject, results_subject;
const Subject *const subjects[SUBJECTS] = {&counters_subject, &loops_subject, &events_subject,
                                           &results_subject};

static const char lacks[] =
    "column such as time_us: pipe a log through csvnorm, a profile through loopfilt";

typedef struct {
    _Alignas(CACHE_LINE) Tally *tally;
    Buf scratch;
} Share;

/* One table being read. */
typedef struct {
    Gathering *gathering;
    size_t file;
    Share *shares; /* by worker */
} Summing;

static bool reads_kind(const Subject *subject, const TableKind *kind)
{
    for (size_t i = 0; i < COUNT_OF(subject->kinds); i++)
        if (kind != NULL && subject->kinds[i] == kind)
            return true;
    return false;
}

static const Subject *raw_subject_of(Input *input)
{
    for (size_t i = 0; i < SUBJECTS; i++)
        if (subjects[i]->raw && subjects[i]->raw->recognise(input))
            return subjects[i];
    return NULL;
}

/* `*kind` is NULL for a vendor's format. Looking for a header costs more than reading a
 * small log does, while looking for a log may read far into a large table. */
static const Subject *subject_of(Input *input, const TableKind **kind)
{
    const bool small = input_ends_in_head(input);
    const Subject *raw = small ? raw_subject_of(input) : NULL;
    *kind = raw ? NULL : table_peek_kind(input);
    for (size_t i = 0; i < SUBJECTS; i++)
        if (reads_kind(subjects[i], *kind))
            return subjects[i];
    return small || *kind != NULL ? raw : raw_subject_of(input);
}

static Detected detect(Input *input, const void *unused)
{
    (void)unused;
    const TableKind *kind;
    const Subject *subject = subject_of(input, &kind);
    if (!subject)
        return (Detected){0};
    const bool summary = kind != NULL && kind != subject->kinds[0];
    return (Detected){kind == NULL ? subject->raw->name : kind->name,
                      summary ? NULL : subject->kinds[0]->name};
}

void gather_detect(const Common *common)
{
    detect_files(common, detect, NULL);
}

/* The places of --where follow the subject's own binding. */
static size_t where_offset(const Subject *subject)
{
    return (subject->binding_size + sizeof(Place *) - 1) / sizeof(Place *);
}

static bool fail_mixed(const Gathering *gathering, const char *source, uint64_t line,
                       const char *kind)
{
    return fail_at(source, line,
                   "holds %s, which cannot be added to %s: give flopsum one kind at a time", kind,
                   gathering->subject->name);
}

static void note_columns(Gathering *gathering, Names names)
{
#pragma omp critical(seen_columns)
    for (size_t i = 0; i < names.count; i++)
        intern(&gathering->columns, names.name[i]);
}

static bool bind(void *job, Header *header)
{
    Gathering *gathering = ((Summing *)job)->gathering;
    const Subject *subject = gathering->subject;
    if (!reads_kind(subject, header->kind))
        return fail_mixed(gathering, header->source, header->line, header->kind->name);
    note_columns(gathering, header->names);
    const Place **slots = header->binding;
    slots[where_offset(subject)] =
        where_place(&gathering->request->common.where, header->names, &header->memory);
    return subject->find_columns(header);
}

static Tally *tally_start(const Gathering *gathering, size_t file)
{
    const Subject *subject = gathering->subject;
    Tally *tally = allocate(1, subject->tally_size);
    *tally = (Tally){file, {.size = subject->totals_size}};
    return tally;
}

void tally_free(const Gathering *gathering, Tally *tally)
{
    const Subject *subject = gathering->subject;
    if (!tally)
        return;
    if (subject->release)
        subject->release(tally);
    groups_free(&tally->groups);
    free(tally);
}

static bool add_rows(void *job, const Row *rows, size_t count, size_t worker)
{
    const Summing *summing = job;
    const Subject *subject = summing->gathering->subject;
    const Where *where = &summing->gathering->request->common.where;
    const Place *places = ((const Place **)rows->header->binding)[where_offset(subject)];
    Share *share = &summing->shares[worker];
    if (!share->tally)
        share->tally = tally_start(summing->gathering, summing->file);
    Row kept[ROW_BATCH];
    for (size_t first = 0; first < count; first += ROW_BATCH) {
        const size_t batch = count - first < ROW_BATCH ? count - first : ROW_BATCH;
        size_t n = where->count ? 0 : batch;
        for (const Row *row = rows + first; where->count && row < rows + first + batch; row++) {
            const CellState state = where_keeps_row(where, places, row, &share->scratch);
            if (state == CELL_BAD)
                return false;
            kept[n] = *row;
            n += state == CELL_FILLED;
        }
        if (n && !subject->add_rows(share->tally, where->count ? kept : rows + first, n))
            return false;
    }
    return true;
}

Tally *gather_absorb(Gathering *gathering, Tally *whole, Tally *part)
{
    if (!whole || !part)
        return whole ? whole : part;
    const Subject *subject = gathering->subject;
    if (!subject->absorb(whole, part)) {
#pragma omp atomic write
        gathering->overflowed = true;
    }
    tally_free(gathering, part);
    return whole;
}

static bool read_table(Gathering *gathering, Input *input, const TableKind *kind, Tally *tally)
{
    const Subject *subject = gathering->subject;
    const TableReader reader = {.bind = bind,
                                .binding_size = (where_offset(subject) + 1) * sizeof(Place *),
                                .rows = add_rows,
                                .parts_apart = kind == subject->run_per_header};
    Summing summing = {gathering, tally->file, allocate_aligned(thread_count(), sizeof(Share))};
    summing.shares[0].tally = tally;
    const bool ok = table_read(input, &reader, &summing);
    for (size_t i = 0; i < thread_count(); i++) {
        if (i)
            gather_absorb(gathering, tally, summing.shares[i].tally);
        buf_free(&summing.shares[i].scratch);
    }
    free(summing.shares);
    return ok;
}

/* `settled` is NULL, or where this thread keeps its tally for many files: see RawJob. */
static Tally *read_input(Gathering *gathering, Input *input, size_t file, Tally **settled)
{
    const TableKind *kind;
    const Subject *subject = subject_of(input, &kind);
    if (!subject) {
        if (kind != NULL)
            fail_at(
                input->name, 0, "holds a %s table, which cannot be summed; svgtrace draws it%s",
                kind->name,
                kind == &trend_table
                    ? ". For timings of your own, pipe it through csvnorm --rename case=function"
                : kind == &scaling_table ? ". For timings of your own, pipe it through csvnorm "
                                           "--rename speedup=own_speedup"
                                         : "");
        else if (!input->failed)
            fail_unknown_format(input, lacks);
        return NULL;
    }
    if (!gathering->subject) {
        Request *request = gathering->request;
        Grouping *by = &request->grouping;
        if (request->by)
            by->columns = wanted_list(str_of(request->by), "--by", &by->count);
        else
            *by = grouping_of(request->total ? "" : subject->default_by);
        gathering->subject = subject;
        subject->prepare(request);
    } else if (subject != gathering->subject) {
        fail_mixed(gathering, input->name, 0, subject->name);
        return NULL;
    }
    Tally *tally = tally_start(gathering, file);
    bool ok;
    if (kind == NULL) {
        if (settled && !*settled)
            *settled = tally_start(gathering, file);
        RawJob job = {tally, settled ? *settled : tally, {NULL, 0}};
        ok = subject->raw->read(input, &job);
        note_columns(gathering, job.columns);
    } else {
        ok = read_table(gathering, input, kind, tally);
    }
    if (ok && !input->failed)
        return tally;
    tally_free(gathering, tally);
    return NULL;
}

Tally *gather_input(Gathering *gathering, Input *input)
{
    return read_input(gathering, input, gathering->files++, NULL);
}

typedef struct {
    Gathering *gathering;
    const char *const *paths;
    Tally *whole, **settled; /* the second by thread */
} Files;

static void *read_file(void *job, size_t index)
{
    const Files *files = job;
    Input input;
    Tally *tally = input_open(&input, files->paths[index])
                       ? read_input(files->gathering, &input, files->gathering->files + index,
                                    &files->settled[omp_get_thread_num()])
                       : NULL;
    input_close(&input);
    return tally;
}

static void merge_file(void *job, void *tally)
{
    Files *files = job;
    files->whole = gather_absorb(files->gathering, files->whole, tally);
}

Tally *gather_files(Gathering *gathering, const char *const *paths, size_t count)
{
    Files files = {gathering, paths, NULL, allocate(thread_count(), sizeof(Tally *))};
    for (; count && !gathering->subject; count--, files.paths++, gathering->files++)
        files.whole = read_file(&files, 0);
    each_in_order(count, read_file, merge_file, &files);
    gathering->files += count;
    for (size_t i = 0; i < thread_count(); i++) {
        if (files.whole)
            gather_absorb(gathering, files.whole, files.settled[i]);
        else
            tally_free(gathering, files.settled[i]);
    }
    free(files.settled);
    return files.whole;
}

void gathering_answer(const Gathering *gathering, Tally *tally, Tally *baseline, Output *output)
{
    Request *request = gathering->request;
    request->seen = (Names){gathering->columns.keys, gathering->columns.count};
    if (grouping_check(&request->grouping, request->seen) &&
        where_check(&request->common.where, request->seen) && !gathering->overflowed)
        gathering->subject->answer(tally, baseline, output);
}

void gathering_free(Gathering *gathering)
{
    grouping_free(&gathering->request->grouping);
    interner_free(&gathering->columns);
}
