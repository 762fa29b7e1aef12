/* Each region's time, in all and by thread.
 *
 * Threads that never ran at the same time share a lane, and it is lanes that count as threads: a
 * program that starts 4 new threads for each step has 4. Launchers and helper threads have no lane,
 * or else mpirun would make a serial program look parallel. */
#include "tools/loopfilt/sampled/sampled.h"

/* Against the busiest process and the busiest lane. */
#define LEAST_PROCESS_SHARE 0.1
#define LEAST_LANE_SHARE 0.01

static Thread *thread_at(const Profile *profile, uint32_t id)
{
    return groups_totals(&profile->threads, id);
}

static int compare_firsts(const void *left, const void *right)
{
    const Thread *a = left, *b = right;
    const int order = str_compare(a->recording, b->recording);
    return order ? order : (a->first > b->first) - (a->first < b->first);
}

static int compare_lasts(const void *left, const void *right)
{
    const Thread *a = left, *b = right;
    const int order = str_compare(a->recording, b->recording);
    return order ? order : (a->last > b->last) - (a->last < b->last);
}

/* Each thread takes over the lane of the earliest that has ended, if there is one. */
static void deal_lanes(Profile *profile, Groups *processes, double least_seconds)
{
    uint32_t *starting = groups_order(&profile->threads, compare_firsts);
    uint32_t *ending = groups_order(&profile->threads, compare_lasts);
    for (size_t i = 0, ended = 0; i < groups_count(&profile->threads); i++) {
        Thread *thread = thread_at(profile, starting[i]);
        thread->lane = NONE;
        if (*(double *)groups_at(processes, thread->process) < least_seconds)
            continue;
        for (; thread->lane == NONE && ended < i; ended++) {
            const Thread *earlier = thread_at(profile, ending[ended]);
            if (str_equal(earlier->recording, thread->recording) && earlier->last >= thread->first)
                break;
            thread->lane = str_equal(earlier->recording, thread->recording) ? earlier->lane : NONE;
        }
        thread->lane = thread->lane == NONE ? profile->lanes++ : thread->lane;
    }
    free(starting);
    free(ending);
}

static void find_lanes(Profile *profile)
{
    Thread *const first = thread_at(profile, 0), *const end =
                                                     first + groups_count(&profile->threads);
    Groups processes = {.size = sizeof(double)};
    double most = 0;
    for (const Thread *thread = first; thread < end; thread++)
        most = fmax(most, *(double *)groups_at(&processes, thread->process) += thread->seconds);
    deal_lanes(profile, &processes, LEAST_PROCESS_SHARE * most);
    double *seconds = allocate(profile->lanes + 1, sizeof *seconds);
    most = 0;
    for (const Thread *thread = first; thread < end; thread++)
        if (thread->lane != NONE)
            most = fmax(most, seconds[thread->lane] += thread->seconds);
    for (Thread *thread = first; thread < end; thread++)
        if (thread->lane != NONE && seconds[thread->lane] < LEAST_LANE_SHARE * most)
            thread->lane = NONE;
    for (uint32_t lane = profile->lanes; lane--;)
        profile->lanes -= seconds[lane] < LEAST_LANE_SHARE * most;
    profile->wall_seconds = fmax(profile->wall_seconds, most);
    groups_free(&processes);
    free(seconds);
}

void share_time(Profile *profile)
{
    const Sample *const end = profile->samples + profile->sample_count;
    for (const Sample *sample = profile->samples; sample < end; sample++) {
        Thread *thread = thread_at(profile, sample->thread);
        const double seconds = sample->count * thread->period;
        thread->seconds += seconds;
        profile->seconds += seconds;
        profile->regions[sample->region].seconds += seconds;
        profile->regions[sample->region].samples += sample->count;
    }
    find_lanes(profile);
    Groups by_lane = {.size = sizeof(double)};
    for (const Sample *sample = profile->samples; sample < end; sample++) {
        const Thread *thread = thread_at(profile, sample->thread);
        const uint32_t key[] = {sample->region, thread->lane};
        if (thread->lane == NONE)
            continue;
        Region *region = &profile->regions[sample->region];
        double *seconds = groups_at(&by_lane, (Str){(const char *)key, sizeof key});
        region->threads += *seconds == 0;
        *seconds += sample->count * thread->period;
        region->thread_seconds += sample->count * thread->period;
        region->most_thread_seconds = fmax(region->most_thread_seconds, *seconds);
    }
    groups_free(&by_lane);
    /* Inner loops come before outer ones, but fully unrolled remainders after both. */
    for (int unrolled = 1; unrolled >= 0; unrolled--) {
        for (Region *loop = profile->regions; loop < profile->regions + profile->region_count;
             loop++) {
            if ((loop->header == NONE) != unrolled)
                continue;
            loop->inclusive += loop->seconds;
            if (loop->parent != NONE)
                profile->regions[loop->parent].inclusive += loop->inclusive;
        }
    }
}
