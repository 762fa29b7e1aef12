/* Lists events for viewer.js, which describes the data. If they do not all fit, it lists the wide
 * ones, those with the rarest names, and the longest of the rest in each stretch of each row. */
#include "lib/base/escape.h"
#include "tools/svgtrace/timeline/timeline.h"

static const unsigned char viewer[] = {
#include "tools/svgtrace/timeline/viewer.js.inc"
};

enum { BYTES_PER_EVENT = 16, LONGEST_NAME = 16384, SHORTEST_NAME = 32, LONGEST_LANE = 200 };

typedef struct {
    const Scene *scene;
    Buf *out, scratch;
    uint64_t rare;       /* kinds with at most this many events are listed whole */
    uint64_t stretch_ns; /* so are events this long */
    uint32_t *numbers;   /* each kind's place among the names, from 1; or 0 */
    uint32_t *named;     /* the kinds in that order */
    size_t named_count;
    Wide previous; /* the start of the event listed last */
} Lister;

/* The largest count, of 1, 3, 7 and so on, such that the kinds with no more events have at most
 * `allowance` together. */
static uint64_t rare_count(const Scene *scene, size_t allowance)
{
    uint64_t events[64] = {0}, total = 0, rare = 0;
    for (size_t i = 0; i < scene->trace->kinds.count; i++)
        events[63 - __builtin_clzll(scene->kinds[i].events | 1)] += scene->kinds[i].events;
    for (size_t bits = 0; bits < 64 && (total += events[bits]) <= allowance; bits++)
        rare = 2 * rare + 1;
    return rare;
}

static inline void add_number(Buf *out, Wide number)
{
    const Figure figure = figure_count(number);
    buf_add(out, figure_str(&figure));
    buf_char(out, ',');
}

/* After `lead`, as a string. Where it is cut to `longest`, an ellipsis shows that. */
static void add_text(Buf *out, const char *lead, Str text, size_t longest)
{
    const Str start = text_fit(str_head(text, 4 * longest), longest);
    buf_printf(out, "%s\"", lead);
    escape_json(out, start);
    buf_put(out, start.n < text.n ? "…\"," : "\",");
}

static void close_list(Buf *out, const char *closer)
{
    out->n -= out->p[out->n - 1] == ',';
    buf_put(out, closer);
}

/* Ends an object. `slices` may be NULL. */
static void add_coverage(const Lister *lister, const Coverage *coverage, const Slices *slices)
{
    const int bits = lister->scene->slice_bits;
    Buf *out = lister->out;
    if (slices && lister->rare != UINT64_MAX) {
        buf_put(out, "\"slices\":[");
        for (size_t i = 0; i <= (scene_length(lister->scene) - 1) >> bits; i++)
            add_number(out, llround(ldexp(slices->ns[i], -bits) * 1e4));
        close_list(out, "],");
    }
    buf_printf(out, "\"count\":%s,\"ns\":%s},", figure_count(coverage->events).text,
               figure_count(coverage->ns).text);
}

static uint32_t name_number(Lister *lister, uint32_t kind)
{
    if (!lister->numbers[kind]) {
        lister->named[lister->named_count++] = kind;
        lister->numbers[kind] = (uint32_t)lister->named_count;
    }
    return lister->numbers[kind] - 1;
}

static inline uint64_t length_of(const Event *event)
{
    return (uint64_t)event->end - (uint64_t)event->start;
}

static void list_event(Lister *lister, const Event *event)
{
    if (!event)
        return;
    add_number(lister->out, event->start - lister->previous);
    add_number(lister->out, length_of(event));
    add_number(lister->out, name_number(lister, event->tag));
    add_number(lister->out, event->mark);
    lister->previous = event->start;
}

static void list_track(Lister *lister, const Track *track, size_t end)
{
    const Scene *scene = lister->scene;
    const Event *event = track->lane->events, *const last = event + track->lane->count;
    const Event *longest[ROW_LIMIT] = {NULL};
    int64_t stretch_starts[ROW_LIMIT];
    Buf *out = lister->out;
    add_text(out, "{\"name\":", track->lane->name, LONGEST_LANE);
    buf_printf(out, "\"rows\":%zu,\"box\":[%d,%d,%d,%d,%d],\"list\":[", track->rows, track->top,
               track->height, row_top(track, 0), track->row_pitch, track->bar_height);
    for (lister->previous = scene->window.from_ns; event < last && out->n <= end; event++) {
        const Event **best = &longest[event->mark];
        if (length_of(event) >= lister->stretch_ns ||
            scene->kinds[event->tag].events <= lister->rare) {
            list_event(lister, event);
        } else if (!*best || (uint64_t)event->start - (uint64_t)stretch_starts[event->mark] >=
                                 lister->stretch_ns) {
            list_event(lister, *best);
            stretch_starts[event->mark] = event->start;
            *best = event;
        } else if (length_of(event) > length_of(*best)) {
            *best = event;
        }
    }
    for (size_t row = 0; row < track->rows; row++)
        list_event(lister, longest[row]);
    close_list(out, "],");
    add_coverage(lister, &track->busy, scene->track_count <= NAMED_LANES ? &track->slices : NULL);
}

/* Common kinds are named even if none of their events is listed. Names are whole if they fit. */
static void list_names(Lister *lister, size_t budget)
{
    const Scene *scene = lister->scene;
    const Trace *trace = scene->trace;
    Buf *out = lister->out;
    for (uint32_t kind = 0; kind < trace->kinds.count; kind++)
        if (scene->kinds[kind].events > scene->event_count / 1000)
            name_number(lister, kind);
    const size_t start = out->n;
    for (size_t longest = LONGEST_NAME; longest >= SHORTEST_NAME; longest /= 2) {
        const size_t end = longest > SHORTEST_NAME ? start + budget / 2 : SIZE_MAX;
        out->n = start;
        for (size_t i = 0; i < lister->named_count && out->n <= end; i++) {
            const uint32_t kind = lister->named[i];
            const Str name = kind_name(trace, kind), label = short_name(name, &lister->scratch);
            add_text(out, "{\"name\":", name, longest);
            if (label.n < name.n)
                add_text(out, "\"label\":", label, longest);
            buf_printf(out, "\"rank\":%u,", scene->ranks[trace->kind_classes[kind]]);
            add_coverage(lister, &scene->kinds[kind], NULL);
        }
        if (out->n <= end)
            break;
    }
}

/* False if that took the text past `end`. */
static bool list_all(Lister *lister, size_t end)
{
    const Scene *scene = lister->scene;
    Buf *out = lister->out;
    const size_t budget = end > out->n ? end - out->n : 0;
    while (lister->named_count)
        lister->numbers[lister->named[--lister->named_count]] = 0;
    buf_put(out, "\"classes\":[");
    for (size_t rank = 0; rank < scene->ranked_count; rank++) {
        const bool shown = rank < scene->legend_count;
        const uint32_t class = scene->ranked[rank];
        const char *meaning = class_meaning(scene->class_names[rank]);
        add_text(out, "{\"name\":", scene->class_names[rank],
                 shown || scene->ranked_count < 500 ? LONGEST_LANE : SHORTEST_NAME / 2);
        buf_printf(out, "\"colour\":\"#%06x\",\"ink\":\"#%06x\",", scene->colours[rank],
                   label_ink(scene->colours[rank]));
        if (*meaning)
            add_text(out, "\"meaning\":", str_of(meaning), LONGEST_LANE);
        if (shown)
            add_coverage(lister, &scene->classes[class], &scene->slices[class]);
        else
            close_list(out, "},");
    }
    close_list(out, "],\"lanes\":[");
    for (size_t i = 0; i < scene->track_count; i++)
        list_track(lister, &scene->tracks[i], end);
    close_list(out, "],\"names\":[");
    if (out->n <= end)
        list_names(lister, budget);
    close_list(out, "]}");
    return out->n <= end;
}

/* The command line, less the options that a redrawn detail replaces. */
static void list_arguments(const Settings *settings, Buf *out)
{
    buf_put(out, "\"arguments\":[");
    for (char *const *word = settings->arguments; word && *word; word++) {
        Str value = str_of(*word);
        const Str option = str_starts(value, "-o") ? str_head(value, 2) : str_cut(&value, '=');
        if (str_among(option, "-o --output --from --to --messages"))
            word += str_is(option, *word) && word[1];
        else
            add_text(out, "", str_of(*word), LONGEST_NAME);
    }
    const bool piped =
        settings->common.file_count == 1 && str_is(str_of(*settings->common.files), "-");
    close_list(out, piped ? "],\"piped\":1," : "],");
}

void scene_detail(const Scene *scene, size_t budget, size_t most, Buf *out)
{
    const size_t base = out->n, kinds = scene->trace->kinds.count;
    const uint64_t length = scene_length(scene);
    buf_printf(out,
               "<metadata>{\"left\":%d,\"width\":%d,\"fluid\":%d,\"offset\":%s,\"length\":%s,"
               "\"slice\":%.0f,\"legend\":%zu,",
               scene->left, scene->width, !scene->settings->width,
               figure_count((Wide)scene->window.from_ns - scene->window.origin_ns).text,
               figure_count(length).text, ldexp(1, scene->slice_bits), scene->legend_count);
    add_text(out, "\"summary\":", scene->note, LONGEST_NAME);
    add_text(out, "\"quantity\":", str_of(scene_quantity(scene)), LONGEST_NAME);
    list_arguments(scene->settings, out);
    const size_t start = out->n;
    Lister lister = {scene,
                     out,
                     .rare = UINT64_MAX,
                     .stretch_ns = length / (uint64_t)scene->width + 1,
                     .numbers = allocate(kinds, sizeof(uint32_t)),
                     .named = allocate(kinds, sizeof(uint32_t))};
    bool fits = scene->event_count < most / (BYTES_PER_EVENT / 2) && list_all(&lister, base + most);
    for (size_t allowance = budget / 2 / BYTES_PER_EVENT; !fits; allowance /= 2) {
        out->n = start;
        lister.rare =
            rare_count(scene, allowance < scene->event_count ? allowance : scene->event_count / 2);
        fits = list_all(&lister, allowance ? base + budget : SIZE_MAX);
        lister.stretch_ns += lister.stretch_ns < UINT64_MAX / 2 ? lister.stretch_ns : 0;
    }
    buf_put(out, "</metadata>\n<script><![CDATA[\n");
    buf_add(out, (Str){(const char *)viewer, sizeof viewer});
    buf_put(out, "]]></script>\n");
    buf_free(&lister.scratch);
    free(lister.numbers);
    free(lister.named);
}
