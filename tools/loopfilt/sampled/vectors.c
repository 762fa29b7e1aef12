/* How far each loop is vectorised, and how many arrays it reads or writes through an index that it
 * has itself loaded. Both come from its own instructions, however often each runs. */
#include "tools/loopfilt/sampled/sampled.h"

enum { CELLS = 16 };

/* What a value does from trip to trip. In x[column[j]], x is fixed, j varies, and column[j] is
 * loaded. */
typedef enum { FIXED, VARYING, LOADED } Change;

typedef struct {
    Registers varying, loaded; /* the loaded ones vary too */
    /* Variables that the loop keeps in memory: it stores them at a fixed address. */
    uint32_t cells[CELLS], cell_count;
    Change in_cell[CELLS];
    Registers indexed; /* the bases of the arrays with indirect access */
} Tracker;

static Change change_of(const Tracker *tracker, Registers registers)
{
    return registers & tracker->loaded ? LOADED : registers & tracker->varying ? VARYING : FIXED;
}

static Change *cell_of(Tracker *tracker, const Instruction *instruction)
{
    size_t i = 0;
    while (i < tracker->cell_count && tracker->cells[i] != instruction->operand)
        i++;
    if (i == tracker->cell_count && i < CELLS && instruction->stores)
        tracker->cells[tracker->cell_count++] = instruction->operand;
    return i < tracker->cell_count ? &tracker->in_cell[i] : NULL;
}

/* Follows one instruction, and returns what its address does. */
static Change follow(Tracker *tracker, const Instruction *instruction)
{
    const bool accesses = instruction->loads || instruction->stores;
    const Change address = accesses ? change_of(tracker, instruction->pointer) : FIXED;
    Change *cell = accesses && address == FIXED ? cell_of(tracker, instruction) : NULL;
    Change value = change_of(tracker, instruction->reads);
    const Change found = address != FIXED ? LOADED : cell ? *cell : FIXED;
    if (instruction->loads && found > value)
        value = found;
    if (instruction->stores && cell)
        *cell = value == FIXED ? VARYING : value;
    tracker->varying &= ~instruction->writes;
    tracker->loaded &= ~instruction->writes;
    tracker->varying |= instruction->steps | (value != FIXED ? instruction->writes : 0);
    tracker->loaded |= value == LOADED ? instruction->writes : 0;
    return address;
}

static void count(const Profile *profile, VectorUse *use, Tracker *tracker,
                  const Instruction *instruction)
{
    const Registers base = instruction->pointer & ~tracker->loaded;
    const Change address = follow(tracker, instruction);
    use->waits |= instruction->waits;
    if (address == LOADED) {
        /* An unrolled loop repeats the access with the same base. */
        use->indirect += !use->indirect || base & ~tracker->indexed;
        tracker->indexed |= base;
    }
    if (instruction->computes || address != FIXED) {
        use->counted++;
        use->packed += instruction->packed;
        if (instruction->packed && instruction->bits > use->widest)
            use->widest = instruction->bits;
        use->length_used += fmin(1, (double)instruction->bits / profile->vector_bits);
    }
}

void rate_vectors(Listing listing)
{
    /* All that a loop writes is taken to vary. Trial trips then carry values around the loop. */
    enum { MARK, LAST_TRIP = 4 };
    Tracker *trackers =
        allocate(listing.profile->region_count - listing.first_loop + 1, sizeof *trackers);
    for (int trip = MARK; trip <= LAST_TRIP; trip++) {
        for (const Instruction *at = listing.begin; at < listing.end; at++) {
            Tracker *tracker = at->loop ? &trackers[at->loop->id - listing.first_loop] : NULL;
            if (tracker && trip == MARK) {
                tracker->varying |= at->writes | at->steps;
                at->loop->use = (VectorUse){0};
            } else if (tracker && trip < LAST_TRIP) {
                follow(tracker, at);
            } else if (tracker) {
                count(listing.profile, &at->loop->use, tracker, at);
            }
        }
    }
    free(trackers);
}
