/* Matching: which of the cases that were read are the same case, and what to call it. */
#ifndef LIB_TABLES_MATCH_H
#define LIB_TABLES_MATCH_H

#include "lib/tables/own.h"

enum { NEW_SIDE, OLD_SIDE, SIDES };

typedef enum {
    MATCH_EXACTLY,   /* one side; every trait counts */
    MATCH_SHAPES,    /* one side; none does */
    MATCH_OVER_TIME, /* one side; the machine counts, and parameters that vary or all runs have */
    MATCH_SIDES,     /* parameters that both sides have */
    MATCH_SIDES_BY_MACHINE, /* the same within each machine */
} MatchRule;

typedef struct {
    size_t count;         /* of matched cases */
    uint32_t *ids[SIDES]; /* the matched case of each of a side's cases */
    const Cases *sides[SIDES];
    /* The rest is private. */
    const Grouping *core;
    Groups keys; /* of the Traits that tell each from others with the same core */
    Traits shown, pooled;
    OwnColumns own;
    uint32_t *samples[SIDES]; /* their numbers, by matched case */
    uint32_t *starts[SIDES];
} Matching;

/* `old_side` is NULL for the rules with one side. The arguments must outlive the Matching. */
Matching matching_make(MatchRule rule, const Grouping *core, const Cases *new_side,
                       const Cases *old_side);
void matching_free(Matching *matching);

/* The numbers of a matched case's samples on one side. The caller may reorder them. */
typedef struct {
    uint32_t *each;
    size_t count;
} SampleList;
SampleList matching_samples(const Matching *matching, size_t side, size_t id);

/* The matched cases in natural order of their keys. The caller frees the array. */
uint32_t *matching_order(const Matching *matching);
/* The core's columns, and those of the traits that tell some cases apart. */
void matching_name_columns(const Matching *matching, Grid *grid);
void matching_key_cells(const Matching *matching, size_t id, Grid *grid);
/* Appends a name such as "syr2 f32_r n=2048 uplo=L", which leaves out the machine. */
void matching_name(const Matching *matching, size_t id, Buf *out);
/* Appends the columns that do not count, although the repeats of some case differ in them. */
void matching_list_pooled(const Matching *matching, Buf *out);
/* One trait of a case's key; empty if it has none. */
Str key_trait(Str key, size_t trait);
Str matching_trait(const Matching *matching, size_t id, size_t trait);

#endif
