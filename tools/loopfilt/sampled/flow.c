/* Loops and their nesting, from the graph of which instruction can follow which. A backward jump
 * need not close a loop, and an optimised loop is often entered in its middle or lies in pieces.
 * The method is Havlak's ("Nesting of reducible and irreducible loops", 1997). */
#include "tools/loopfilt/sampled/sampled.h"

/* How many loops one jump may enter from the side. It bounds the work. */
enum { MOST_SIDE_ENTRIES = 64 };

typedef struct Node Node;
typedef struct Edge {
    Node *from, *to;
    struct Edge *next_out, *next_in;
    size_t entered;
} Edge;

struct Node {
    Instruction *instruction;
    Edge *out, *in;
    size_t order, last;   /* in the search, from 1: its own number and its last descendant's */
    Node *earlier;        /* the one before it in the search */
    Node *below;          /* the one under it on a stack */
    Node *outer;          /* the header of a loop that has swallowed it, or itself */
    Node *before, *after; /* the nearest switches */
    Node *jump, *rejoins; /* where it jumps, and where the next unconditional jump goes */
};

static void add_edge(Arena *memory, Node *from, Node *to)
{
    Edge *edge = arena_allocate(memory, sizeof *edge);
    *edge = (Edge){from, to, from->out, to->in, 0};
    from->out = to->in = edge;
}

/* A switch jumps through a table that is not in the disassembly, so its cases are code that nothing
 * leads to. Each goes to the switch before it, or if it jumps back, to the nearest to its target.
 */
static void link_nodes(Arena *memory, Node *nodes, Node *end)
{
    for (Node *node = end; node-- > nodes;) {
        node->after = node->instruction->flow == FLOW_SWITCH ? node : node[1].after;
        node->rejoins = node->instruction->flow >= FLOW_JUMP ? node->jump : node[1].rejoins;
        if (node->jump)
            add_edge(memory, node, node->jump);
    }
    for (Node *node = nodes, *before = NULL; node < end; node++) {
        node->before = before = node->after == node ? node : before;
        const bool reached = node->in || node == nodes;
        const Node *at = node->rejoins && node->rejoins < node ? node->rejoins : node;
        const bool later =
            !at->before || (at < node && at->after && at->after - at < at - at->before);
        if (!reached && !node->instruction->pads && nodes->after)
            add_edge(memory, later ? at->after : at->before, node);
        if ((reached || !node->instruction->pads) && node->instruction->flow < FLOW_JUMP &&
            node + 1 < end)
            add_edge(memory, node, node + 1);
    }
}

/* Depth first, using up the lists of outgoing edges. Returns the latest node that has a number. */
static Node *search(Node *node, Node *latest)
{
    while (node) {
        if (!node->order) {
            node->order = latest ? latest->order + 1 : 1;
            node->earlier = latest;
            latest = node;
        }
        while (node->out && node->out->to->order)
            node->out = node->out->next_out;
        node->last = latest->order;
        if (node->out)
            node->out->to->below = node;
        node = node->out ? node->out->to : node->below;
    }
    return latest;
}

static Node *outermost(Node *node)
{
    while (node->outer != node)
        node = node->outer = node->outer->outer;
    return node;
}

/* Puts `node` into the loop that starts at `header`, with any loop that starts at `node`. */
static void swallow(Profile *profile, Node *header, Node *node)
{
    Region **loop = &header->instruction->loop, **inner = &node->instruction->loop;
    if (!*loop)
        *loop = add_region(profile, (Region){.is_loop = true, .header = header->instruction});
    (*loop)->has_inner |= node != header && *inner;
    *(node != header && *inner ? &(*inner)->parent : inner) = *loop;
    node->outer = header;
}

/* If edges lead back to `header` from below it, walks them backwards and makes one loop of all that
 * it meets. An edge that comes in from the side is from then on an edge into the header. */
static void close_loop(Profile *profile, Node *header)
{
    Edge *entries = NULL;
    header->below = NULL;
    for (Node *node = header; node; node = node->below) {
        for (Edge *edge = node->in, *next; edge; edge = next) {
            Node *from = outermost(edge->from);
            const bool inside = from->order >= header->order && from->order <= header->last;
            next = edge->next_in;
            if (inside)
                swallow(profile, header, from);
            if (inside && from != header) {
                from->below = node->below;
                node->below = from;
            } else if (!inside && (node == header || ++edge->entered <= MOST_SIDE_ENTRIES)) {
                edge->next_in = entries;
                entries = edge;
            }
        }
    }
    header->in = entries;
}

void find_loops(Listing listing)
{
    const size_t count = (size_t)(listing.end - listing.begin);
    Node *nodes = allocate(count + 1, sizeof *nodes), *latest = NULL;
    Arena edges = {0};
    for (size_t i = 0; i < count; i++) {
        Instruction *at = &listing.begin[i];
        if (at->flow == FLOW_BRANCH || at->flow == FLOW_JUMP)
            at->jump = instruction_at(listing, at->target);
        nodes[i] = (Node){.instruction = at,
                          .outer = &nodes[i],
                          .jump = at->jump ? &nodes[at->jump - listing.begin] : NULL};
    }
    link_nodes(&edges, nodes, nodes + count);
    for (size_t i = 0; i < count; i++)
        latest = nodes[i].order ? latest : search(&nodes[i], latest);
    for (; latest; latest = latest->earlier)
        close_loop(listing.profile, latest);
    arena_free(&edges);
    free(nodes);
}
