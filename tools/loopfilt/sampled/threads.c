/* Each region's time, in all and by thread.
 *
 * Threads that never ran at the same time share a lane, which the first of them stands for, and it
 * is lanes that count as threads: a program that starts 4 new threads for each step has 4. Helper
 * threads and launchers have no lane, or else mpirun would make a serial program look parallel. */
#include "tools/loopfilt/sampled/sampled.h"

/* Against the busiest process and the busiest lane. */
#define LEAST_PROCESS_SHARE 0.1
#define LEAST_LANE_SHARE 0.01

static int compare_times(const Thread *a, const Thread *b, double a_time, double b_time)
{
    const int order = str_compare(a->recording, b->recording);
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

/* Each thread takes over the lane of the earliest that has ended, if there is one. */
static void find_lanes(Profile *profile, Thread *threads, size_t count)
{
    uint32_t *starting = groups_order(&profile->threads, compare_firsts);
    uint32_t *ending = groups_order(&profile->threads, compare_lasts);
    Groups processes = {.size = sizeof(double)};
    double busiest = 0, longest = 0;
    for (const Thread *thread = threads; thread < threads + count; thread++)
        busiest =
            fmax(busiest, *(double *)groups_at(&processes, thread->process) += thread->seconds);
    for (size_t i = 0, ended = 0; i < count; i++) {
        Thread *thread = &threads[starting[i]];
        if (*(double *)groups_at(&processes, thread->process) < LEAST_PROCESS_SHARE * busiest)
            continue;
        for (const Thread *earlier;
             !thread->lane && (earlier = &threads[ending[ended]],
                              compare_times(earlier, thread, earlier->last, thread->first) < 0);
             ended++)
            thread->lane = str_equal(earlier->recording, thread->recording) ? earlier->lane : NULL;
        thread->lane = thread->lane ? thread->lane : thread;
        longest = fmax(longest, thread->lane->lane_seconds += thread->seconds);
    }
    for (Thread *thread = threads; thread < threads + count; thread++) {
        if (thread->lane && thread->lane->lane_seconds < LEAST_LANE_SHARE * longest)
            thread->lane = NULL;
        profile->lanes += thread->lane == thread;
    }
    profile->wall_seconds = fmax(profile->wall_seconds, longest);
    groups_free(&processes);
    free(starting);
    free(ending);
}

void share_time(Profile *profile)
{
    Thread *threads = groups_totals(&profile->threads, 0);
    const Sample *const end = profile->samples + profile->sample_count;
    Groups by_lane = {.size = sizeof(double)};
    for (const Sample *sample = profile->samples; sample < end; sample++)
        threads[sample->thread].seconds += sample->count * threads[sample->thread].period;
    find_lanes(profile, threads, groups_count(&profile->threads));
    for (const Sample *sample = profile->samples; sample < end; sample++) {
        Region *region = sample->region;
        const double seconds = sample->count * threads[sample->thread].period;
        const void *key[] = {region, threads[sample->thread].lane};
        profile->seconds += seconds;
        region->seconds += seconds;
        region->samples += sample->count;
        if (!key[1])
            continue;
        double *in_lane = groups_at(&by_lane, (Str){(const char *)key, sizeof key});
        region->threads += *in_lane == 0;
        region->thread_seconds += seconds;
        region->most_thread_seconds = fmax(region->most_thread_seconds, *in_lane += seconds);
    }
    groups_free(&by_lane);
    /* Inner loops first, and before them the unrolled remainders, which have no header. */
    for (size_t i = 0; i < 2 * profile->region_count; i++) {
        Region *region = profile->regions[i % profile->region_count];
        if (!region->header != (i < profile->region_count))
            continue;
        region->inclusive += region->seconds;
        if (region->parent)
            region->parent->inclusive += region->inclusive;
    }
}
