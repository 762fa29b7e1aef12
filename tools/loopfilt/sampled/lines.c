/* Which source lines a loop was made of, and which loops were made of the same ones. */
#include "tools/loopfilt/sampled/sampled.h"

/* Whether the instruction ends its loop or starts the next trip. */
static bool is_test(const Profile *profile, const Instruction *instruction)
{
    if (instruction->flow != FLOW_BRANCH)
        return false;
    if (instruction->jump == NONE ||
        instruction->jump == profile->regions[instruction->loop].header)
        return true;
    for (int side = 0; side < 2; side++) {
        const uint32_t next =
            side ? instruction->jump : (uint32_t)(instruction - profile->code) + 1;
        /* Outer loops have higher numbers, and no loop has the highest. */
        if (next < profile->code_count && profile->code[next].loop > instruction->loop)
            return true;
    }
    return false;
}

/* A loop's own place is that of its `for`: of its tests the least inlined, and then the first. */
static void offer_place(const Profile *profile, Region *loop, uint32_t place)
{
    const SourceLine *offered = place_at(profile, place);
    const SourceLine *held = loop->place == NONE ? NULL : place_at(profile, loop->place);
    if (!held || offered->depth < held->depth ||
        (offered->depth == held->depth && offered->line < held->line))
        loop->place = place;
}

/* The line of the loop's own function that `place` is, or was inlined at. NULL if it is none. */
static SourceLine *seen_from(const Profile *profile, const Region *loop, uint32_t place)
{
    const SourceLine *home = loop->place == NONE ? NULL : place_at(profile, loop->place);
    while (home && place != NONE) {
        SourceLine *frame = place_at(profile, place);
        if (frame->caller == home->caller && str_equal(frame->file, home->file))
            return frame;
        place = frame->caller;
    }
    return NULL;
}

static void widen(Region *loop, uint32_t line)
{
    loop->line_first = loop->line_first && loop->line_first < line ? loop->line_first : line;
    loop->line_last = loop->line_last > line ? loop->line_last : line;
}

/* The vector loop that was made of this line, or of one that it was inlined at. */
static uint32_t body_of(const Profile *profile, uint32_t place, uint32_t first)
{
    for (; place != NONE; place = place_at(profile, place)->caller) {
        const uint32_t body = place_at(profile, place)->body;
        if (body != NONE && body >= first)
            return body;
    }
    return NONE;
}

static void find_ranges(Profile *profile, Instruction *code, size_t count, uint32_t first)
{
    for (int tests_only = 1; tests_only >= 0; tests_only--)
        for (const Instruction *at = code; at < code + count; at++)
            if (at->loop != NONE && at->place != NONE &&
                (tests_only ? is_test(profile, at) : profile->regions[at->loop].place == NONE))
                offer_place(profile, &profile->regions[at->loop], at->place);
    for (const Instruction *at = code; at < code + count; at++) {
        Region *loop = at->loop == NONE ? NULL : &profile->regions[at->loop];
        const SourceLine *line = loop ? seen_from(profile, loop, at->place) : NULL;
        if (line)
            widen(loop, line->line);
    }
    for (const Region *inner = profile->regions + first;
         inner < profile->regions + profile->region_count; inner++) {
        Region *outer = inner->parent == NONE ? NULL : &profile->regions[inner->parent];
        const SourceLine *line = outer ? seen_from(profile, outer, inner->place) : NULL;
        if (line)
            widen(outer, line == place_at(profile, inner->place) ? inner->line_last : line->line);
    }
}

/* Marks the lines of each innermost vector loop as its own, unless a wider loop has them. */
static void mark_bodies(Profile *profile, const Instruction *code, size_t count, uint32_t first)
{
    for (const Instruction *at = code; at < code + count; at++) {
        const Region *loop = at->loop == NONE ? NULL : &profile->regions[at->loop];
        if (!loop || loop->has_inner || !loop->model.widest ||
            !(at->packed || at->place == loop->place))
            continue;
        SourceLine *line = seen_from(profile, loop, at->place);
        if (line && (line->body == NONE || line->body < first ||
                     profile->regions[line->body].model.widest < loop->model.widest))
            line->body = at->loop;
    }
}

/* A remainder is a narrower loop that mostly has a vector loop's lines. */
static void find_remainders(Profile *profile, const Instruction *code, size_t count, uint32_t first)
{
    for (const Instruction *at = code; at < code + count; at++) {
        Region *loop = at->loop == NONE || at->place == NONE ? NULL : &profile->regions[at->loop];
        const uint32_t body = loop ? body_of(profile, at->place, first) : NONE;
        const bool shared =
            body != NONE && profile->regions[body].model.widest > loop->model.widest;
        if (loop && (at->computes || at->loads || at->stores))
            loop->votes += shared ? 1 : -1;
        if (shared)
            loop->body = body;
    }
    for (Region *loop = profile->regions + first; loop < profile->regions + profile->region_count;
         loop++)
        if (loop->has_inner || loop->votes <= 0)
            loop->body = NONE;
}

/* Compilers often unroll a remainder fully. Code that has a vector loop's lines but lies beside it
 * gets a region of its own, since its time is that loop's and not the outer one's. */
static void split_unrolled(Profile *profile, Instruction *code, size_t count, uint32_t first)
{
    for (Instruction *at = code; at < code + count; at++) {
        const uint32_t body = body_of(profile, at->place, first);
        const Region *around = at->loop == NONE ? NULL : &profile->regions[at->loop];
        if (body == NONE || (around && (!around->has_inner || around->place == at->place)))
            continue;
        uint32_t unrolled = profile->regions[body].unrolled;
        if (unrolled == NONE || profile->regions[unrolled].parent != at->loop) {
            Region remainder = profile->regions[body];
            remainder.parent = at->loop;
            remainder.body = body;
            remainder.header = NONE;
            unrolled = add_region(profile, remainder);
            profile->regions[body].unrolled = unrolled;
        }
        at->loop = unrolled;
    }
}

void place_loops(Profile *profile, const Function *function, uint32_t first)
{
    Instruction *code = profile->code + function->first;
    find_ranges(profile, code, function->count, first);
    mark_bodies(profile, code, function->count, first);
    find_remainders(profile, code, function->count, first);
    split_unrolled(profile, code, function->count, first);
}
