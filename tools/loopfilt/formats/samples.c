/* The samples and disassembly that `make profile` keeps. sampled/ finds the loops in them. */
#include "tools/loopfilt/feed.h"
#include "tools/loopfilt/sampled/sampled.h"

#include <inttypes.h>

#define SIGNATURE "flopkit samples"

/* With fewer samples, chance alone makes a loop look serial or out of balance. */
enum { SAMPLES_FOR_THREADS = 10, SAMPLES_EACH_FOR_BALANCE = 25 };

enum { SOURCE_LOOP = LOOP_COLUMNS, PART, INLINED_AT, ADDRESSES, SAMPLES, MODEL, COLUMNS };
static const char *const more_columns[] = {"source_loop", "part",    "inlined_at",
                                           "addresses",   "samples", "model"};

static void put_figure(Buf *cell, double figure, int places)
{
    buf_put(cell, figure_places(figure, places).text);
}

static void put_times(Buf *cells, const Profile *profile, const Region *region)
{
    put_figure(&cells[LOOP_COVERAGE_PCT], 100 * region->seconds / profile->seconds, 4);
    put_figure(&cells[LOOP_TIME_S], profile->wall_seconds * region->seconds / profile->seconds, 6);
    put_figure(&cells[SAMPLES], region->samples, 0);
    if (region->threads)
        put_figure(&cells[LOOP_MAX_THREAD_TIME_S], region->most_thread_seconds, 6);
    if (region->threads && (profile->lanes == 1 || region->samples >= SAMPLES_FOR_THREADS))
        put_figure(&cells[LOOP_THREADS], region->threads, 0);
    if (region->is_loop && region->samples >= (double)SAMPLES_EACH_FOR_BALANCE * region->threads)
        put_figure(&cells[LOOP_SPEEDUP_BALANCE],
                   region->most_thread_seconds * region->threads / region->thread_seconds, 2);
}

static void put_source(Buf *cells, const Profile *profile, const Region *loop)
{
    const Region *body = loop->body == NONE ? loop : &profile->regions[loop->body];
    const SourceLine *place = place_at(profile, loop->place);
    buf_add(&cells[LOOP_FILE], place->file);
    put_figure(&cells[LOOP_LINE_FIRST], loop->line_first, 0);
    put_figure(&cells[LOOP_LINE_LAST], loop->line_last, 0);
    buf_printf(&cells[SOURCE_LOOP], "%.*s:%u-%u", STR_ARG(place_at(profile, body->place)->file),
               body->line_first, body->line_last);
    buf_put(&cells[PART], loop->body != NONE ? "remainder" : loop->has_remainder ? "vector" : "");
    while (place->caller != NONE) {
        place = place_at(profile, place->caller);
        buf_printf(&cells[INLINED_AT], "%s%.*s:%u", cells[INLINED_AT].n ? " < " : "",
                   STR_ARG(place->file), place->line);
    }
}

static void put_loop(Buf *cells, const Profile *profile, const Region *loop)
{
    static const char *const levels[2][2] = {{"Single", "Outermost"}, {"Innermost", "InBetween"}};
    const Model *model = &loop->model;
    put_figure(&cells[LOOP_ID], (double)(loop - profile->regions) + 1, 0);
    buf_put(&cells[LOOP_LEVEL], levels[loop->parent != NONE][loop->has_inner]);
    buf_put(&cells[MODEL], "flopkit");
    put_figure(&cells[LOOP_INCL_COVERAGE_PCT], 100 * loop->inclusive / profile->seconds, 4);
    if (loop->place != NONE)
        put_source(cells, profile, loop);
    /* A loop that waits for another thread would gain nothing from vectors. */
    if (model->waits)
        return;
    put_figure(&cells[LOOP_VEC_RATIO_PCT],
               model->counted ? 100.0 * model->packed / model->counted : 0, 2);
    put_figure(&cells[LOOP_VEC_LEN_USE_PCT], 100 * model->length_used / model->counted, 2);
    put_figure(&cells[LOOP_SPEEDUP_FULL_VEC], model->counted / model->length_used, 2);
    if (!loop->has_inner && loop->header != NONE)
        put_figure(&cells[LOOP_STRIDE_INDIRECT], model->indirect, 0);
}

static void put_region(Buf *cells, const Profile *profile, const Region *region)
{
    const Module *module = groups_totals(&profile->modules, region->module);
    buf_add(&cells[LOOP_MODULE], module->name);
    buf_add(&cells[LOOP_FUNCTION], profile->names.keys[region->name]);
    if (region->end)
        buf_printf(&cells[ADDRESSES], "0x%" PRIx64 "-0x%" PRIx64, region->start, region->end);
    put_times(cells, profile, region);
    if (region->is_loop)
        put_loop(cells, profile, region);
}

static int hottest_first(const void *left, const void *right)
{
    const Region *a = *(const Region *const *)left, *b = *(const Region *const *)right;
    return a->seconds != b->seconds ? (a->seconds < b->seconds) - (a->seconds > b->seconds)
                                    : (a > b) - (a < b);
}

static bool write_regions(const Profile *profile, Feed *feed)
{
    const Region **order = allocate(profile->region_count, sizeof(const Region *));
    for (size_t i = 0; i < profile->region_count; i++)
        order[i] = &profile->regions[i];
    qsort((void *)order, profile->region_count, sizeof(const Region *), hottest_first);
    for (size_t i = 0; i < COLUMNS; i++)
        feed_cell(feed,
                  i < LOOP_COLUMNS ? loop_columns[i] : str_of(more_columns[i - LOOP_COLUMNS]));
    bool ok = feed_header(feed, 0) && feed_bind(feed, &own_loops, NEW_PROFILE);
    Buf cells[COLUMNS] = {0};
    for (size_t i = 0; ok && i < profile->region_count; i++) {
        if (order[i]->inclusive == 0)
            continue;
        put_region(cells, profile, order[i]);
        for (Buf *cell = cells; cell < cells + COLUMNS; cell++->n = 0)
            feed_cell(feed, buf_str(cell));
        ok = feed_row(feed, 0);
    }
    for (size_t i = 0; i < COLUMNS; i++)
        buf_free(&cells[i]);
    free((void *)order);
    return ok;
}

static void warn_of_gaps(const Profile *profile, const char *source)
{
    double samples = profile->lost;
    for (size_t i = 0; i < profile->region_count; i++)
        samples += profile->regions[i].samples;
    if (profile->lost > 0)
        warn_at(source, 0,
                "perf lost %.0f samples (%.1f%%), so times are too short and shares may be off: "
                "record at a lower RATE, or to a faster disk",
                profile->lost, 100 * profile->lost / samples);
    for (size_t i = 0; i < groups_count(&profile->modules); i++) {
        const Module *module = groups_totals(&profile->modules, i);
        if (module->changed)
            warn_at(source, 0,
                    "%.*s has changed or gone since the recording, so its time is one row: put "
                    "back the build that ran, or record again",
                    STR_ARG(module->name));
    }
}

static bool recognise(Str text)
{
    return str_starts(str_trim(text), SIGNATURE);
}

static bool read_samples(Input *input, Stream *stream)
{
    Str line = STR("");
    while (!line.n && input_line(input, &line))
        line = str_trim(line);
    if (!str_is(line, SIGNATURE " 1"))
        return fail_at(input->name, input->line,
                       "'%.*s' is not version 1: read it with a newer loopfilt",
                       STR_ARG(str_excerpt(line)));
    Profile profile;
    Feed feed = {.stream = stream, .source = input->name};
    bool ok = profile_read(&profile, input);
    if (ok) {
        find_regions(&profile);
        share_time(&profile);
        warn_of_gaps(&profile, input->name);
        ok = write_regions(&profile, &feed);
    }
    feed_free(&feed);
    profile_free(&profile);
    return ok;
}

const ProfileFormat perf_samples = {
    .name = "samples", .recognise = recognise, .read = read_samples};
