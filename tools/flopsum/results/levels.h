/* Levels: finds the change points in one case's times, a night at a time.
 *
 * The logarithms of the times are cut into levels. Each night, the newest level is cut where the
 * means on either side differ by the most standard errors, if chance could not do that in so many
 * cases, and the last three nights agree. The first level is the usual one, until a faster one has
 * lasted a week. The case is slower while its newest level lies above the usual one by more than
 * the threshold. A slow stretch that has ended is forgotten, and widens no limit. */
#ifndef FLOPSUM_RESULTS_LEVELS_H
#define FLOPSUM_RESULTS_LEVELS_H

#include "lib/tables/comparison.h"

/* What is known on one night. A time is NaN if there is none. */
typedef struct {
    Verdict verdict;
    double usual_us, limit_us; /* one night above the limit is a suspect */
    double level_us;           /* the time since the change */
    uint32_t since, last_step; /* the nights on which it began, and last grew */
} Change;

/* What the cases of one night have in common. */
typedef struct {
    double cases;     /* how many are judged */
    double lingering; /* the correlation of one night's noise with the next's */
} Cohort;

/* From `nights` nights of any cases, on `turns` of which the time peaked or dipped. */
double lingering_of(double turns, double nights);

enum { MOST_LEVELS = 8, NOISE_NIGHTS = 96 };

/* Start from zeros, but for the threshold, and free `kept`. */
typedef struct {
    double threshold; /* the logarithm of the least ratio that counts */
    /* The rest is private. */
    struct KeptNight *kept;
    size_t count, capacity;
    size_t starts[MOST_LEVELS], levels; /* in `kept` */
    float steps[NOISE_NIGHTS];          /* the squares of the latest changes from night to night */
    size_t nights, recovered;           /* `nights` when a slow stretch last ended */
    double variance;                    /* of one night's logarithm */
    Cohort cohort;
} Levels;

/* `night` is the caller's number for it. */
Change levels_add(Levels *levels, uint32_t night, double us, Cohort cohort);
/* The next night starts afresh. Only the noise is remembered, and with `new_case` not even that. */
void levels_restart(Levels *levels, bool new_case);

#endif
