#include "tools/svgtrace/events/pairing.h"

#include "lib/base/buf.h"
#include "lib/base/intern.h"

enum { BUCKETS = 1 << 16, SEARCH_DEPTH = 256 };

/* The link to the top of the key's stack, or the NULL link where that would be. */
static OpenSpan **top_of(Pairing *pairing, Str key)
{
    if (!pairing->tops)
        pairing->tops = allocate(BUCKETS, sizeof(OpenSpan *));
    OpenSpan **link = &pairing->tops[text_hash(key) % BUCKETS];
    while (*link && !str_equal((*link)->key, key))
        link = &(*link)->other;
    return link;
}

void pairing_begin(Pairing *pairing, const OpenSpan *span)
{
    const size_t size =
        span->key.n + span->lane.n + span->name.n + span->category.n + span->detail.n;
    OpenSpan *copy = reallocate(NULL, 1, sizeof *copy + size), **top = top_of(pairing, span->key);
    *copy = *span;
    Str *const texts[] = {&copy->key, &copy->lane, &copy->name, &copy->category, &copy->detail};
    char *room = (char *)(copy + 1);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const Str text = *texts[i];
        texts[i]->p = room;
        room = copy_text(room, text);
    }
    copy->below = *top;
    copy->other = *top ? (*top)->other : NULL;
    *top = copy;
    pairing->count++;
}

static OpenSpan **best_match(OpenSpan **top, const OpenSpan *end)
{
    enum { SAME_LANE = 1, SAME_NAME = 2 };
    OpenSpan **best = top, **link = top;
    int best_score = 0;
    for (size_t depth = 0; *link && depth < SEARCH_DEPTH && best_score < SAME_NAME + SAME_LANE;
         depth++, link = &(*link)->below) {
        const int score = (!end->name.n || str_equal((*link)->name, end->name) ? SAME_NAME : 0) +
                          (str_equal((*link)->lane, end->lane) ? SAME_LANE : 0);
        if (score > best_score) {
            best = link;
            best_score = score;
        }
    }
    return best;
}

OpenSpan *pairing_end(Pairing *pairing, const OpenSpan *end, bool by_name)
{
    OpenSpan **top = top_of(pairing, end->key), **link = by_name ? best_match(top, end) : top;
    OpenSpan *span = *link;
    if (!span)
        return NULL;
    *link = span->below;
    if (link == top && span->below)
        span->below->other = span->other;
    else if (link == top)
        *top = span->other;
    pairing->count--;
    return span;
}

void pairing_free(Pairing *pairing)
{
    for (size_t i = 0; i < BUCKETS && pairing->count; i++)
        while (pairing->tops[i])
            free(pairing_end(pairing, pairing->tops[i], false));
    free(pairing->tops);
}
