#include "tools/svgtrace/events/pairing.h"

enum { SEARCH_DEPTH = 256 };

typedef struct HeldEdge {
    int64_t ns;
    uint64_t place; /* in the file */
    uint32_t stack, texts : 31, begins : 1;
    struct HeldEdge *below; /* in its stack */
} HeldEdge;

/* The spans of one key that have begun and not yet ended. */
typedef struct {
    int64_t latest_ns; /* of the edges added */
    HeldEdge *top;
} Stack;

void pairing_add(Pairing *pairing, const Edge *edge)
{
    pairing->stacks.size = sizeof(Stack);
    const size_t known = groups_count(&pairing->stacks);
    const uint32_t id = groups_id(&pairing->stacks, edge->key);
    Stack *stack = groups_totals(&pairing->stacks, id);
    pairing->disordered |= id < known && edge->ns < stack->latest_ns;
    stack->latest_ns = edge->ns;
    RESERVE(pairing->edges, pairing->capacity, pairing->count + 1);
    pairing->edges[pairing->count] = (HeldEdge){
        edge->ns, pairing->count, id, intern(&pairing->texts, edge->texts), edge->begins, NULL};
    pairing->count++;
}

static int by_time(const void *left, const void *right)
{
    const HeldEdge *a = left, *b = right;
    return a->ns != b->ns ? (a->ns > b->ns) - (a->ns < b->ns)
                          : (a->place > b->place) - (a->place < b->place);
}

/* Of two spans that began at once, an end closes the one that the file gave before it: clang writes
 * each child whole, and then its parent. */
static HeldEdge **best_match(const Pairing *pairing, HeldEdge **top, const HeldEdge *end)
{
    enum { SAME_LANE = 1, SAME_NAME = 2 };
    Str wanted = pairing->texts.keys[end->texts];
    const Str lane = key_take(&wanted), name = key_take(&wanted);
    HeldEdge **best = top, **link = top;
    int best_score = -1;
    for (size_t depth = 0; *link && depth < SEARCH_DEPTH; depth++, link = &(*link)->below) {
        const bool yields = (*best)->place > end->place && (*best)->ns == (*link)->ns;
        if (best_score == SAME_NAME + SAME_LANE && !yields)
            break;
        Str texts = pairing->texts.keys[(*link)->texts];
        int score = str_equal(key_take(&texts), lane) ? SAME_LANE : 0;
        score += !name.n || str_equal(key_take(&texts), name) ? SAME_NAME : 0;
        if (score > best_score || (score == best_score && yields && (*link)->place < end->place)) {
            best = link;
            best_score = score;
        }
    }
    return best;
}

static Edge edge_of(const Pairing *pairing, const HeldEdge *held)
{
    return (Edge){.ns = held->ns, .texts = pairing->texts.keys[held->texts]};
}

bool pairing_finish(Pairing *pairing, bool (*take)(void *job, const Edge *begin, const Edge *end),
                    void *job, LeftOut *left_out)
{
    if (pairing->disordered)
        qsort(pairing->edges, pairing->count, sizeof *pairing->edges, by_time);
    size_t open = 0;
    bool ok = true;
    for (size_t i = 0; i < pairing->count && ok; i++) {
        HeldEdge *edge = &pairing->edges[i];
        Stack *stack = groups_totals(&pairing->stacks, edge->stack);
        if (edge->begins) {
            edge->below = stack->top;
            stack->top = edge;
            open++;
        } else if (stack->top) {
            HeldEdge **link = best_match(pairing, &stack->top, edge);
            const Edge begin = edge_of(pairing, *link), end = edge_of(pairing, edge);
            *link = (*link)->below;
            open--;
            ok = take(job, &begin, &end);
        } else {
            left_out_add(left_out, FAULT_NO_BEGINNING, 1, 0);
        }
    }
    left_out_add(left_out, FAULT_NO_END, open, 0);
    groups_free(&pairing->stacks);
    interner_free(&pairing->texts);
    free(pairing->edges);
    return ok;
}
