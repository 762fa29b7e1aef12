/* Which source lines a loop was made of, and which loops were made of the same ones. */
#include "tools/loopfilt/sampled/sampled.h"

enum { MOST_NESTED = 64 }; /* outer loops whose range a line can widen */

static bool leaves(const Region *loop, const Instruction *next)
{
    return !next || !next->loop || next->loop->id > loop->id;
}

/* Whether the instruction ends its loop or starts the next trip. */
static bool is_test(Listing listing, const Instruction *at)
{
    return at->flow == FLOW_BRANCH && (at->jump == at->loop->header || leaves(at->loop, at->jump) ||
                                       at + 1 == listing.end || leaves(at->loop, at + 1));
}

/* The line of the loop's own function that `line` is, or was inlined at. */
static SourceLine *seen_from(const Region *loop, SourceLine *line)
{
    if (!loop || !loop->line)
        return NULL;
    while (line && (line->caller != loop->line->caller || line->file.p != loop->line->file.p))
        line = line->caller;
    return line;
}

/* A loop's own line is that of its `for`: of its tests the least inlined, and then the first. Its
 * range takes in each line that it or an inner loop has. */
static void find_ranges(Listing listing)
{
    for (int any = 0; any <= 1; any++) {
        for (const Instruction *at = listing.begin; at < listing.end; at++) {
            const SourceLine *held = at->loop ? at->loop->line : NULL, *line = at->line;
            if (at->loop && line && (any ? !held : is_test(listing, at)) &&
                (!held || line->depth < held->depth ||
                 (line->depth == held->depth && line->number < held->number)))
                at->loop->line = line;
        }
    }
    for (const Instruction *at = listing.begin; at < listing.end; at++) {
        Region *loop = at->loop;
        for (int depth = 0; loop && depth < MOST_NESTED; depth++, loop = loop->parent) {
            const SourceLine *line = seen_from(loop, at->line);
            if (line && (!loop->line_first || line->number < loop->line_first))
                loop->line_first = line->number;
            if (line && line->number > loop->line_last)
                loop->line_last = line->number;
        }
    }
}

/* Whether `a` takes fewer elements a trip than `b`: its vectors are shorter, or it is far less
 * unrolled. clang follows a loop of four vectors a trip with a loop of one. */
static bool is_narrower(const VectorUse *a, const VectorUse *b)
{
    return a->widest != b->widest ? a->widest < b->widest : 3 * a->packed < b->packed;
}

/* Marks the lines of each innermost vector loop as its own, unless a wider loop has them. */
static void mark_bodies(Listing listing)
{
    for (const Instruction *at = listing.begin; at < listing.end; at++) {
        SourceLine *line = seen_from(at->loop, at->line);
        if (line && !at->loop->has_inner && (at->packed || line == at->loop->line) &&
            is_narrower(line->body ? &line->body->use : &(VectorUse){0}, &at->loop->use))
            line->body = at->loop;
    }
}

/* The vector loop that was made of this line, or of one that it was inlined at. */
static Region *body_of(const SourceLine *line)
{
    while (line && !line->body)
        line = line->caller;
    return line ? line->body : NULL;
}

/* A remainder is a narrower innermost loop whose work mostly has a vector loop's lines. Compilers
 * often unroll it fully: code with those lines in an outer loop, or in none, is a remainder too. */
static void find_remainders(Listing listing)
{
    for (Instruction *at = listing.begin; at < listing.end; at++) {
        Region *body = body_of(at->line), *loop = at->loop;
        if (loop && !loop->has_inner && at->line && (at->computes || at->loads || at->stores)) {
            const bool narrower = body && is_narrower(&loop->use, &body->use);
            loop->votes += narrower ? 1 : -1;
            loop->body = loop->votes <= 0 ? NULL : narrower ? body : loop->body;
        } else if (body && (!loop || (loop->has_inner && loop->line != at->line))) {
            if (!body->unrolled || body->unrolled->parent != loop)
                body->unrolled =
                    add_region(listing.profile, (Region){.is_loop = true,
                                                         .parent = loop,
                                                         .body = body,
                                                         .line = body->line,
                                                         .line_first = body->line_first,
                                                         .line_last = body->line_last});
            at->loop = body->unrolled;
        }
    }
}

void find_lines(Listing listing)
{
    find_ranges(listing);
    mark_bodies(listing);
    find_remainders(listing);
}
