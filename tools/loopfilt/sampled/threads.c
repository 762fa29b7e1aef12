/* Each region's time, in all and by thread.
 *
 * Threads that never ran at the same time share a lane, which the first of them stands for, and it
 * is lanes that count as threads: a program that starts 4 new threads for each step has 4. Helper
 * threads and launchers have no lane, or else mpirun would make a serial program look parallel. */
#include "tools/loopfilt/sampled/sampled.h"

/* A process is minor below the first share of the busiest one's time. Minor ones share lanes only
 * with each other, and such a lane needs that share too: mpirun has none, but a script's hundred
 * short runs have one. Any other lane needs the second share. */
#define MINOR_SHARE 0.1
#define LEAST_LANE_SHARE 0.01

/* Zero for threads that may share a lane. */
static int compare_kinds(const Thread *a, const Thread *b)
{
    return a->minor != b->minor ? a->minor - b->minor : str_compare(a->recording, b->recording);
}

static int compare_times(const Thread *a, const Thread *b, double a_time, double b_time)
{
    const int order = compare_kinds(a, b);
    return order ? order : (a_time > b_time) - (a_time < b_time);
}

static int compare_firsts(const void *a, const void *b)
{
    return compare_times(a, b, ((const Thread *)a)->first, ((const Thread *)b)->first);
}

static int compare_lasts(const void *a, const void *b)
{
    return compare_times(a, b, ((const Thread *)a)->last, ((const Thread *)b)->last);
}

static void find_minor(Thread *threads, size_t count)
{
    Groups processes = {.size = sizeof(double)};
    double busiest = 0;
    for (const Thread *thread = threads; thread < threads + count; thread++) {
        double *seconds = groups_at(&processes, thread->process);
        *seconds += thread->seconds;
        busiest = fmax(busiest, *seconds);
    }
    for (Thread *thread = threads; thread < threads + count; thread++)
        thread->minor = *(double *)groups_at(&processes, thread->process) < MINOR_SHARE * busiest;
    groups_free(&processes);
}

/* Each thread takes over the lane of the earliest that has ended, if there is one. */
static void find_lanes(Profile *profile, Thread *threads, size_t count)
{
    uint32_t *starting = groups_order(&profile->threads, compare_firsts);
    uint32_t *ending = groups_order(&profile->threads, compare_lasts);
    double longest = 0;
    for (size_t i = 0, ended = 0; i < count; i++) {
        Thread *thread = &threads[starting[i]];
        for (; !thread->lane; ended++) {
            const Thread *earlier = &threads[ending[ended]];
            if (compare_times(earlier, thread, earlier->last, thread->first) >= 0)
                break;
            thread->lane = compare_kinds(earlier, thread) ? NULL : earlier->lane;
        }
        thread->lane = thread->lane ? thread->lane : thread;
        longest = fmax(longest, thread->lane->lane_seconds += thread->seconds);
    }
    for (Thread *thread = threads; thread < threads + count; thread++) {
        if (thread->lane->lane_seconds < (thread->minor ? MINOR_SHARE : LEAST_LANE_SHARE) * longest)
            thread->lane = NULL;
        profile->lanes += thread->lane == thread;
    }
    profile->wall_seconds = fmax(profile->wall_seconds, longest);
    free(starting);
    free(ending);
}

static void add_samples(Profile *profile, const Thread *threads)
{
    Groups by_lane = {.size = sizeof(double)}, by_process = {.size = sizeof(bool)};
    for (size_t i = 0; i < profile->sample_count; i++) {
        const Sample *sample = &profile->samples[i];
        const Thread *lane = threads[sample->thread].lane;
        const double seconds = sample->count * threads[sample->thread].period;
        Region *region = sample->region;
        profile->seconds += seconds;
        region->seconds += seconds;
        region->samples += sample->count;
        if (!lane)
            continue;
        bool is_new;
        const void *key[] = {region, lane->process.p};
        groups_enter(&by_process, (Str){(const char *)key, sizeof key}, &is_new);
        region->processes += is_new;
        key[1] = lane;
        double *in_lane = groups_enter(&by_lane, (Str){(const char *)key, sizeof key}, &is_new);
        region->threads += is_new;
        region->thread_seconds += seconds;
        *in_lane += seconds;
        region->most_thread_seconds = fmax(region->most_thread_seconds, *in_lane);
    }
    groups_free(&by_lane);
    groups_free(&by_process);
}

static void pass_outwards(Region *region)
{
    region->inclusive += region->seconds;
    if (region->parent)
        region->parent->inclusive += region->inclusive;
}

void share_time(Profile *profile)
{
    Thread *threads = groups_totals(&profile->threads, 0);
    for (size_t i = 0; i < profile->sample_count; i++) {
        Thread *thread = &threads[profile->samples[i].thread];
        thread->seconds += profile->samples[i].count * thread->period;
    }
    find_minor(threads, groups_count(&profile->threads));
    find_lanes(profile, threads, groups_count(&profile->threads));
    add_samples(profile, threads);
    /* Inner loops come first, but unrolled remainders, which have no header, were added last. */
    for (size_t i = 0; i < profile->region_count; i++)
        if (!profile->regions[i]->header)
            pass_outwards(profile->regions[i]);
    for (size_t i = 0; i < profile->region_count; i++)
        if (profile->regions[i]->header)
            pass_outwards(profile->regions[i]);
}
