/* The samples and disassembly that `make profile` keeps. sampled/ finds the loops in them. */
#include "lib/base/units.h"
#include "tools/loopfilt/feed.h"
#include "tools/loopfilt/sampled/sampled.h"

#include <inttypes.h>

/* With fewer samples, chance alone makes a loop look serial or out of balance. */
enum { SAMPLES_FOR_THREADS = 10, SAMPLES_EACH_FOR_BALANCE = 25 };
/* Of N samples, a share is within 100 / sqrt(N) points, 19 times out of 20. */
enum { SAMPLES_FOR_SHARES = 400 };

enum {
    ADVICE = LOOP_COLUMNS,
    SOURCE_LOOP,
    PART,
    INLINED_AT,
    ADDRESSES,
    PROCESSES,
    SAMPLES,
    MODEL,
    COLUMNS
};
static const char *const more_columns[] = {"advice",    "source_loop", "part",    "inlined_at",
                                           "addresses", "processes",   "samples", "model"};

static void put_figure(Buf *cell, double figure, int places)
{
    buf_put(cell, figure_places(figure, places).text);
}

static void put_times(Buf *cells, const Profile *profile, const Region *region)
{
    put_figure(&cells[LOOP_COVERAGE_PCT], 100 * region->seconds / profile->seconds, 4);
    put_figure(&cells[LOOP_TIME_S], profile->wall_seconds * region->seconds / profile->seconds, 6);
    put_figure(&cells[SAMPLES], region->samples, 0);
    if (region->threads > 0)
        put_figure(&cells[LOOP_MAX_THREAD_TIME_S], region->most_thread_seconds, 6);
    if (region->threads > 0 && (profile->lanes == 1 || region->samples >= SAMPLES_FOR_THREADS)) {
        put_figure(&cells[LOOP_THREADS], region->threads, 0);
        put_figure(&cells[PROCESSES], region->processes, 0);
    }
    if (region->is_loop && region->samples >= SAMPLES_EACH_FOR_BALANCE * region->threads)
        put_figure(&cells[LOOP_SPEEDUP_BALANCE],
                   region->most_thread_seconds * region->threads / region->thread_seconds, 2);
}

static void put_source(Buf *cells, const Region *loop)
{
    const Region *body = loop->body ? loop->body : loop;
    buf_add(&cells[LOOP_FILE], loop->line->file);
    put_figure(&cells[LOOP_LINE_FIRST], loop->line_first, 0);
    put_figure(&cells[LOOP_LINE_LAST], loop->line_last, 0);
    buf_printf(&cells[SOURCE_LOOP], "%.*s:%u-%u", STR_ARG(body->line->file), body->line_first,
               body->line_last);
    buf_put(&cells[PART], loop->body ? "remainder" : loop->has_remainder ? "vector" : "");
    buf_put(&cells[ADVICE], loop->body ? "vector remainder" : "");
    for (const SourceLine *call = loop->line->caller; call; call = call->caller)
        buf_printf(&cells[INLINED_AT], "%.*s:%u%s", STR_ARG(call->file), call->number,
                   call->caller ? " < " : "");
}

static void put_loop(Buf *cells, const Profile *profile, const Region *loop)
{
    static const char *const levels[2][2] = {{"Single", "Outermost"}, {"Innermost", "InBetween"}};
    const VectorUse *use = &loop->use;
    put_figure(&cells[LOOP_ID], (double)loop->id + 1, 0);
    buf_put(&cells[LOOP_LEVEL], levels[loop->parent != NULL][loop->has_inner]);
    buf_put(&cells[MODEL], "flopkit");
    put_figure(&cells[LOOP_INCL_COVERAGE_PCT], 100 * loop->inclusive / profile->seconds, 4);
    if (loop->line)
        put_source(cells, loop);
    /* A loop that waits for another thread would gain nothing from vectors. */
    if (use->waits)
        return;
    put_figure(&cells[LOOP_VEC_RATIO_PCT], use->counted ? 100.0 * use->packed / use->counted : 0,
               2);
    put_figure(&cells[LOOP_VEC_LEN_USE_PCT], 100 * use->length_used / use->counted, 2);
    put_figure(&cells[LOOP_SPEEDUP_FULL_VEC], use->counted / use->length_used, 2);
    if (!loop->has_inner && loop->header)
        put_figure(&cells[LOOP_STRIDE_INDIRECT], use->indirect, 0);
}

static void put_region(Buf *cells, const Profile *profile, const Region *region)
{
    const Extent *extent = &region->extent;
    buf_add(&cells[LOOP_MODULE], extent->module->name);
    buf_add(&cells[LOOP_FUNCTION], extent->name);
    if (extent->end)
        buf_printf(&cells[ADDRESSES], "0x%" PRIx64 "-0x%" PRIx64, extent->start, extent->end);
    put_times(cells, profile, region);
    if (region->is_loop)
        put_loop(cells, profile, region);
}

static int hottest_first(const void *left, const void *right)
{
    const Region *a = *(const Region *const *)left, *b = *(const Region *const *)right;
    return a->seconds != b->seconds ? (a->seconds < b->seconds) - (a->seconds > b->seconds)
                                    : (a->id > b->id) - (a->id < b->id);
}

static bool write_regions(const Profile *profile, Feed *feed)
{
    qsort((void *)profile->regions, profile->region_count, sizeof(Region *), hottest_first);
    for (size_t i = 0; i < COLUMNS; i++)
        feed_cell(feed,
                  i < LOOP_COLUMNS ? loop_columns[i] : str_of(more_columns[i - LOOP_COLUMNS]));
    bool ok = feed_header(feed, 0) && feed_bind(feed, &own_loops, NEW_PROFILE);
    Buf cells[COLUMNS] = {0};
    for (size_t i = 0; ok && i < profile->region_count; i++) {
        if (profile->regions[i]->inclusive == 0)
            continue;
        put_region(cells, profile, profile->regions[i]);
        for (Buf *cell = cells; cell < cells + COLUMNS; cell++->n = 0)
            feed_cell(feed, buf_str(cell));
        ok = feed_row(feed, 0);
    }
    for (size_t i = 0; i < COLUMNS; i++)
        buf_free(&cells[i]);
    return ok;
}

static void warn_of_gaps(const Profile *profile, const char *source)
{
    if (profile->taken < SAMPLES_FOR_SHARES)
        warn_at(source, 0, "with %s, a share may be %.0f points off: run for longer, or raise RATE",
                figure_counted((Wide)profile->taken, "sample").text, 100 / sqrt(profile->taken));
    if (profile->lost > 0)
        warn_at(source, 0,
                "perf lost %.0f samples (%.1f%%), so times are too short and shares may be off: "
                "record at a lower RATE, or to a faster disk",
                profile->lost, 100 * profile->lost / (profile->lost + profile->taken));
    for (size_t i = 0; i < groups_count(&profile->modules); i++) {
        const Module *module = *(Module **)groups_totals(&profile->modules, i);
        if (module->changed)
            warn_at(source, 0,
                    "%.*s has changed or gone since the recording, so its time is one row: put "
                    "back the build that ran, or record again",
                    STR_ARG(module->name));
    }
}

static bool recognise(Str text)
{
    return str_starts(str_trim(text), "flopkit samples ");
}

static bool read_samples(Input *input, Stream *stream)
{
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
