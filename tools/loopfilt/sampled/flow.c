/* Loops and their nesting, from the graph of which instruction can follow which. A backward jump
 * need not close a loop, and an optimised loop is often entered in its middle or lies in pieces.
 * The method is Havlak's ("Nesting of reducible and irreducible loops", 1997). */
#include "tools/loopfilt/sampled/sampled.h"

/* How many loops one jump may enter from the side. It bounds the work. */
enum { MOST_SIDE_ENTRIES = 64 };

typedef struct {
    uint32_t from, to, next_out, next_in, entered;
} Edge;

typedef struct {
    uint32_t out, in;     /* lists of edges */
    uint32_t order, last; /* in the search, from 1: its own number and its last descendant's */
    uint32_t outer;       /* the header of a loop that has swallowed it, or itself */
    uint32_t heads;       /* the loop whose header it is */
} Node;

/* Nodes are numbered from the function's first instruction. */
typedef struct {
    Instruction *code;
    Node *nodes;
    Edge *edges;
    uint32_t *by_order, *stack;
    uint32_t count, edge_count, searched;
} Graph;

uint32_t add_region(Profile *profile, Region region)
{
    RESERVE(profile->regions, profile->region_room, profile->region_count + 1);
    profile->regions[profile->region_count] = region;
    return (uint32_t)profile->region_count++;
}

static int compare_address(const void *key, const void *item)
{
    const uint64_t a = *(const uint64_t *)key, b = ((const Instruction *)item)->address;
    return (a > b) - (a < b);
}

uint32_t instruction_at(const Profile *profile, const Function *function, uint64_t address)
{
    const Instruction *found = function->count
                                   ? bsearch(&address, profile->code + function->first,
                                             function->count, sizeof *found, compare_address)
                                   : NULL;
    return found ? (uint32_t)(found - profile->code) : NONE;
}

static void add_edge(Graph *graph, uint32_t from, uint32_t to)
{
    graph->edges[graph->edge_count] =
        (Edge){from, to, graph->nodes[from].out, graph->nodes[to].in, 0};
    graph->nodes[from].out = graph->nodes[to].in = graph->edge_count++;
}

/* A switch jumps through a table that is not in the disassembly, so its cases are code that nothing
 * leads to. Each goes to the switch before it, or if it jumps back, to the nearest to its target.
 */
static void link_cases(Graph *graph, uint32_t first)
{
    uint32_t *before = graph->stack, *after = graph->by_order, latest = NONE;
    for (uint32_t i = 0; i < graph->count; i++)
        before[i] = latest = graph->code[i].flow == FLOW_SWITCH ? i : latest;
    if (latest == NONE)
        return;
    for (uint32_t i = graph->count, rejoins = NONE; i-- > 1;) {
        const Instruction *instruction = &graph->code[i];
        after[i] = latest = instruction->flow == FLOW_SWITCH ? i : latest;
        if (instruction->flow >= FLOW_JUMP)
            rejoins = instruction->jump == NONE ? NONE : instruction->jump - first;
        graph->nodes[i].last = rejoins;
    }
    for (uint32_t i = 1; i < graph->count; i++) {
        const uint32_t rejoins = graph->nodes[i].last, at = rejoins && rejoins < i ? rejoins : i;
        const bool later = before[at] == NONE || (at < i && after[at] - at < at - before[at]);
        if (graph->nodes[i].in == NONE && !graph->code[i].pads)
            add_edge(graph, later ? after[at] : before[at], i);
    }
}

static void link_nodes(Graph *graph, uint32_t first)
{
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->code[i].jump != NONE)
            add_edge(graph, i, graph->code[i].jump - first);
    for (uint32_t i = 0; i + 1 < graph->count; i++) {
        const bool dead_padding = i && graph->code[i].pads && graph->nodes[i].in == NONE;
        if (graph->code[i].flow < FLOW_JUMP && !dead_padding)
            add_edge(graph, i, i + 1);
    }
    link_cases(graph, first);
}

/* Depth first. It uses up the lists of outgoing edges. */
static void search(Graph *graph, uint32_t root)
{
    size_t depth = 0;
    for (graph->stack[depth++] = root; depth;) {
        Node *node = &graph->nodes[graph->stack[depth - 1]];
        if (!node->order) {
            graph->by_order[graph->searched++] = graph->stack[depth - 1];
            node->order = graph->searched;
        }
        if (node->out == NONE) {
            node->last = graph->searched;
            depth--;
            continue;
        }
        const Edge *edge = &graph->edges[node->out];
        node->out = edge->next_out;
        if (!graph->nodes[edge->to].order)
            graph->stack[depth++] = edge->to;
    }
}

static uint32_t outermost(Node *nodes, uint32_t node)
{
    while (nodes[node].outer != node)
        node = nodes[node].outer = nodes[nodes[node].outer].outer;
    return node;
}

/* If edges lead back to `header` from below it, walks them backwards and makes one loop of all that
 * it meets. An edge that comes in from the side is from then on an edge into the header. */
static void close_loop(Profile *profile, Graph *graph, const Function *function, uint32_t header)
{
    Node *nodes = graph->nodes, *head = &nodes[header];
    uint32_t entries = NONE;
    size_t pending = 0;
    for (graph->stack[pending++] = header; pending;) {
        for (uint32_t id = nodes[graph->stack[--pending]].in, next; id != NONE; id = next) {
            Edge *edge = &graph->edges[id];
            const uint32_t from = outermost(nodes, edge->from);
            next = edge->next_in;
            if (nodes[from].order < head->order || nodes[from].order > head->last) {
                if (edge->to == header || ++edge->entered <= MOST_SIDE_ENTRIES) {
                    edge->next_in = entries;
                    entries = id;
                }
                continue;
            }
            if (head->heads == NONE)
                graph->code[header].loop = head->heads =
                    add_region(profile, (Region){.is_loop = true,
                                                 .header = function->first + header,
                                                 .parent = NONE,
                                                 .body = NONE,
                                                 .unrolled = NONE,
                                                 .place = NONE});
            if (from == header)
                continue;
            nodes[from].outer = header;
            graph->stack[pending++] = from;
            if (nodes[from].heads == NONE) {
                graph->code[from].loop = head->heads;
            } else {
                profile->regions[nodes[from].heads].parent = head->heads;
                profile->regions[head->heads].has_inner = true;
            }
        }
    }
    head->in = entries;
}

void find_loops(Profile *profile, const Function *function)
{
    const uint32_t count = function->count;
    /* An instruction has at most a jump, the next one, and a switch that leads to it. */
    Graph graph = {.code = profile->code + function->first,
                   .nodes = allocate(count, sizeof(Node)),
                   .edges = allocate(count, 3 * sizeof(Edge)),
                   .by_order = allocate(count, sizeof(uint32_t)),
                   .stack = allocate(count, sizeof(uint32_t)),
                   .count = count};
    for (uint32_t i = 0; i < count; i++) {
        Instruction *instruction = &graph.code[i];
        const bool jumps = instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP;
        instruction->jump = jumps ? instruction_at(profile, function, instruction->target) : NONE;
        graph.nodes[i] = (Node){.out = NONE, .in = NONE, .outer = i, .heads = NONE};
    }
    link_nodes(&graph, function->first);
    for (uint32_t i = 0; i < count; i++)
        if (!graph.nodes[i].order)
            search(&graph, i);
    for (uint32_t order = count; order--;)
        close_loop(profile, &graph, function, graph.by_order[order]);
    free(graph.nodes);
    free(graph.edges);
    free(graph.by_order);
    free(graph.stack);
}
