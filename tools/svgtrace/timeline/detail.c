/* Lists events for the viewer's tooltips, zoom and search: all of them if they fit, and otherwise
 * the wide ones and those with the rarest names. viewer.js describes the data. */
#include "lib/base/escape.h"
#include "tools/svgtrace/timeline/scene.h"

static const unsigned char viewer[] = {
#include "tools/svgtrace/timeline/viewer.js.inc"
};

enum { BYTES_PER_EVENT = 16, LONGEST_NAME = 400, SHORTEST_NAME = 40, UNLISTED = -1 };

typedef struct {
    uint64_t rare;    /* kinds with at most this many events are listed whole */
    uint64_t common;  /* kinds with at least this many are named, even if no event is listed */
    uint64_t wide_ns; /* events this long are listed */
    int32_t *numbers; /* each kind's place among the names, or UNLISTED */
    uint32_t *named;  /* the kinds in that order */
    size_t named_count;
    bool any_rare;
} Choice;

static int ascending(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* The largest count such that the kinds with no more events have at most `allowance` together. */
static uint64_t rare_count(const Scene *scene, size_t allowance)
{
    const size_t kinds = scene->trace->kinds.count;
    if (scene->event_count <= allowance)
        return UINT64_MAX;
    uint64_t *counts = allocate(kinds, sizeof *counts);
    for (size_t i = 0; i < kinds; i++)
        counts[i] = scene->kinds[i].events;
    qsort(counts, kinds, sizeof *counts, ascending);
    size_t fitting = 0;
    for (uint64_t total = 0; total + counts[fitting] <= allowance;)
        total += counts[fitting++];
    const uint64_t rare = counts[fitting] - 1;
    free(counts);
    return rare;
}

static inline void add_number(Buf *out, Wide number)
{
    const Figure figure = figure_count(number);
    buf_add(out, figure_str(&figure));
    buf_char(out, ',');
}

static void close_list(Buf *out, const char *closer)
{
    out->n -= out->p[out->n - 1] == ',';
    buf_put(out, closer);
}

static int32_t name_number(Choice *choice, uint32_t kind)
{
    if (choice->numbers[kind] == UNLISTED) {
        choice->numbers[kind] = (int32_t)choice->named_count;
        choice->named[choice->named_count++] = kind;
    }
    return choice->numbers[kind];
}

static void list_track(const Scene *scene, const Track *track, Choice *choice, size_t end, Buf *out)
{
    const Lane *lane = track->lane;
    buf_put(out, "{\"name\":\"");
    escape_json(out, text_fit(lane->name, LONGEST_NAME / 4));
    buf_printf(out, "\",\"box\":[%d,%d,%d,%d,%d],\"events\":[", track->top, track->height,
               row_top(track, 0), track->row_pitch, track->bar_height);
    Wide previous = scene->window.from_ns;
    const size_t count = choice->any_rare || track->longest_ns >= choice->wide_ns ? lane->count : 0;
    for (size_t i = 0; i < count; i++) {
        const Event *event = &lane->events[i];
        const uint64_t length = (uint64_t)event->end - (uint64_t)event->start;
        if (length < choice->wide_ns && scene->kinds[event->tag].events > choice->rare)
            continue;
        if (out->n > end)
            break;
        add_number(out, event->start - previous);
        add_number(out, length);
        add_number(out, name_number(choice, event->tag));
        add_number(out, event->mark);
        previous = event->start;
    }
    close_list(out, "]},");
}

static void list_names(const Scene *scene, Choice *choice, size_t budget, Buf *out)
{
    const Trace *trace = scene->trace;
    for (uint32_t kind = 0; kind < trace->kinds.count; kind++)
        if (scene->kinds[kind].events >= choice->common)
            name_number(choice, kind);
    size_t longest = budget / 2 / (choice->named_count + 1);
    longest = longest < SHORTEST_NAME  ? SHORTEST_NAME
              : longest > LONGEST_NAME ? LONGEST_NAME
                                       : longest;
    buf_put(out, "\"names\":[");
    for (size_t i = 0; i < choice->named_count; i++) {
        const uint32_t kind = choice->named[i];
        const Str name = kind_name(trace, kind),
                  start = text_fit(str_head(name, 4 * longest), longest);
        buf_put(out, "[\"");
        escape_json(out, start);
        buf_put(out, start.n < name.n ? "…\"," : "\",");
        add_number(out, scene->ranks[trace->kind_classes[kind]]);
        add_number(out, scene->kinds[kind].events);
        add_number(out, scene->kinds[kind].ns);
        close_list(out, "],");
    }
    close_list(out, "],");
}

static void list_classes(const Scene *scene, Buf *out)
{
    const size_t longest = scene->ranked_count < 500 ? LONGEST_NAME / 4 : SHORTEST_NAME / 2;
    buf_put(out, "\"classes\":[");
    for (size_t rank = 0; rank < scene->ranked_count; rank++) {
        const Colour colour = scene->colours[rank];
        buf_put(out, "[\"");
        escape_json(out,
                    text_fit(str_head(scene->trace->classes.keys[scene->ranked[rank]], 4 * longest),
                             longest));
        buf_printf(out, "\",\"#%06x\",%d],", colour, ink_on(colour) == PAPER);
    }
    close_list(out, "],");
}

/* False if the lists took the text past `end`. */
static bool list_events(const Scene *scene, Choice *choice, size_t end, Buf *out)
{
    const size_t budget = end > out->n ? end - out->n : 0;
    choice->named_count = 0;
    choice->any_rare = false;
    for (size_t i = 0; i < scene->trace->kinds.count; i++) {
        choice->numbers[i] = UNLISTED;
        choice->any_rare |= scene->kinds[i].events && scene->kinds[i].events <= choice->rare;
    }
    buf_put(out, "\"lanes\":[");
    for (size_t i = 0; i < scene->track_count; i++)
        list_track(scene, &scene->tracks[i], choice, end, out);
    close_list(out, "],");
    list_names(scene, choice, budget, out);
    return out->n <= end;
}

void scene_detail(const Scene *scene, size_t budget, Buf *out)
{
    const size_t end = out->n + budget - sizeof viewer, kinds = scene->trace->kinds.count;
    const uint64_t length = scene_length(scene);
    buf_printf(out, "<metadata>{\"left\":%d,\"width\":%d,\"offset\":%s,\"length\":%s,", scene->left,
               scene->width,
               figure_count((Wide)scene->window.from_ns - scene->window.origin_ns).text,
               figure_count(length).text);
    list_classes(scene, out);
    const size_t start = out->n;
    Choice choice = {.common = scene->event_count / 1000 + 1,
                     .wide_ns = length / (uint64_t)scene->width + 1,
                     .numbers = allocate(kinds, sizeof(int32_t)),
                     .named = allocate(kinds, sizeof(uint32_t))};
    for (size_t allowance = budget / BYTES_PER_EVENT;; allowance /= 2) {
        out->n = start;
        choice.rare = rare_count(scene, allowance);
        if (list_events(scene, &choice, end, out) || !allowance)
            break;
        choice.wide_ns += choice.wide_ns < UINT64_MAX / 2 ? choice.wide_ns : 0;
    }
    buf_printf(out, "\"total\":%zu}</metadata>\n<script><![CDATA[\n", scene->event_count);
    buf_add(out, (Str){(const char *)viewer, sizeof viewer});
    buf_put(out, "]]></script>\n");
    free(choice.numbers);
    free(choice.named);
}
