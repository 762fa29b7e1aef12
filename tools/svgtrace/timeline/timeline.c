/* Lays the timeline out: which lanes and times, how tall each lane is, its names, axis and legend.
 */
#include "tools/svgtrace/timeline/timeline.h"
#include "lib/base/units.h"
#include "tools/svgtrace/draw/axis.h"
#include "tools/svgtrace/events/intake.h"

#include <math.h>

enum {
    DEFAULT_WIDTH = 1200,
    LEGEND_CLASSES = 19,
    BUSY_ROOM = 50,
    NAMED_HEIGHT = 13, /* the least that a lane's name needs */
    DRAWN_LANE_LIMIT = 10000,
    WANTED_HEIGHT = 1000, /* of all lanes; rows get thinner to stay within it */
    MOST_ROWS = 12000,    /* in all lanes together */
    BARS_BYTES = 1300000, /* at the default width, for up to SMALL_LANES */
    SMALL_LANES = 1024,
    DETAIL_BYTES = 600000,
};

static Figure duration(Wide ns)
{
    return figure_seconds(fixed_double(ns), true);
}

/* Each rank's lanes stay together. */
static int by_name(const void *a, const void *b, void *trace)
{
    const Lane *x = ((const Track *)a)->lane, *y = ((const Track *)b)->lane;
    const TraceFile *files = ((const Trace *)trace)->files;
    const int order = str_compare_natural(files[x->file].label, files[y->file].label);
    return order ? order : str_compare_natural(x->name, y->name);
}

static bool fail_no_lane(const Trace *trace)
{
    enum { LISTED = 12 };
    Buf names = {0};
    for (size_t i = 0; i < trace->lane_count && i < LISTED; i++)
        buf_printf(&names, "%s%.*s", i ? ", " : "", STR_ARG(str_excerpt(trace->lanes[i].name)));
    fail_as(REASON_EMPTY, NULL, 0, "nothing to draw: --lanes matches none of %s%s",
            buf_text(&names), trace->lane_count > LISTED ? " and more" : "");
    buf_free(&names);
    return false;
}

static bool choose_lanes(Scene *scene, const Settings *settings)
{
    const Trace *trace = scene->trace;
    Buf scratch = {0};
    size_t matches = 0;
    scene->tracks = allocate(trace->lane_count, sizeof *scene->tracks);
    for (size_t i = 0; i < trace->lane_count; i++) {
        Lane *lane = &trace->lanes[i];
        if (!lane_is_chosen(settings, lane->name, &scratch))
            continue;
        matches++;
        scene->event_count += lane->count;
        if (lane->count)
            scene->tracks[scene->track_count++].lane = lane;
    }
    buf_free(&scratch);
    if (!trace->lane_count)
        return fail_as(REASON_EMPTY, NULL, 0, "nothing to draw: %s",
                       trace->idle ? "no span is work; --all keeps them all"
                                   : "there are no events");
    if (!matches)
        return fail_no_lane(trace);
    if (!scene->track_count)
        return fail_as(REASON_EMPTY, NULL, 0,
                       "nothing to draw: --where, --from and --to leave no event");
    if (scene->track_count > DRAWN_LANE_LIMIT)
        return fail("%zu lanes are more than the limit of %d in a picture: pick some with --lanes",
                    scene->track_count, DRAWN_LANE_LIMIT);
    qsort_r(scene->tracks, scene->track_count, sizeof *scene->tracks, by_name, scene->trace);
    scene->row_limit =
        MOST_ROWS / scene->track_count < ROW_LIMIT ? MOST_ROWS / scene->track_count : ROW_LIMIT;
    return true;
}

/* A side that the user left open ends where the chosen lanes do. */
static bool choose_window(Scene *scene, const Settings *settings)
{
    Extent extent = EMPTY_EXTENT;
    for (size_t i = 0; i < scene->track_count; i++)
        extent_merge(&extent, scene->tracks[i].lane->extent);
    const int64_t first = extent.first, last = extent.last;
    Window *window = &scene->window;
    *window = trace_window(scene->trace, settings->from_ns, settings->to_ns);
    window->from_ns = settings->from_ns == NO_TIME ? first : window->from_ns;
    window->to_ns = settings->to_ns == NO_TIME ? last : window->to_ns;
    if (window->from_ns > last || window->to_ns < first)
        return fail_as(REASON_EMPTY, NULL, 0,
                       "nothing to draw between --from and --to: the events run from %s to %s",
                       duration((Wide)first - window->origin_ns).text,
                       duration((Wide)last - window->origin_ns).text);
    if (window->from_ns == window->to_ns && window->to_ns < INT64_MAX)
        window->to_ns++;
    else if (window->from_ns == window->to_ns)
        window->from_ns--;
    return true;
}

/* Places the tracks with rows of at most `pitch` pixels, and returns their height. */
static int place_tracks(Scene *scene, int top, int pitch)
{
    const int least = scene->track_count <= NAMED_LANES ? NAMED_HEIGHT + 1 : 2;
    const int padding = pitch >= 20 ? 8 : pitch >= 10 ? 5 : least > 2 ? 3 : pitch > 3;
    int y = top;
    for (Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        const int rows = track->rows ? (int)track->rows : 1;
        /* A deep stack gives up height first. */
        const int wanted = rows == 1 ? pitch : rows <= 4 ? pitch * 3 / 4 : pitch * 14 / 24;
        const int filling = (least - padding + rows - 1) / rows;
        track->row_pitch = wanted > filling ? wanted : filling > 2 ? filling : 2;
        track->bar_height = track->row_pitch - (rows > 1 && track->row_pitch > 4);
        track->top = y;
        track->height = (rows - 1) * track->row_pitch + track->bar_height + padding;
        y += track->height;
    }
    return y - top;
}

static int lay_out(Scene *scene, const Svg *svg)
{
    double names = 0;
    for (size_t i = 0; i < scene->track_count; i++)
        names = fmax(names, text_px(scene->tracks[i].lane->name, BODY_TEXT));
    scene->left = MARGIN + (int)ceil(fmin(names, svg->width / 4)) + 10;
    scene->width = (int)svg->width - MARGIN - BUSY_ROOM - scene->left;
    int pitch = 24, height;
    while ((height = place_tracks(scene, (int)svg->y, pitch)) > WANTED_HEIGHT && pitch > 2)
        pitch--;
    return height;
}

static Figure busy_share(const Scene *scene, const Track *track)
{
    const double percent = 100 * (double)track->busy.ns / (double)scene_length(scene);
    /* Only a lane that never rests shows 100. */
    const bool full = track->busy.ns == scene_length(scene);
    return figure_places(full ? 100 : fmin(percent, 99.9), full ? 0 : 1);
}

static void draw_lanes(const Scene *scene, Svg *svg)
{
    Buf *out = &svg->body, share = {0};
    const Font name_font = {.size = BODY_TEXT,
                            .colour = INK,
                            .align = ALIGN_RIGHT,
                            .room = scene->left - MARGIN - 9,
                            .keep_end = true};
    const Font share_font = {.size = SMALL_TEXT, .colour = SOFT_INK, .align = ALIGN_RIGHT};
    const double right = svg->width - MARGIN;
    double named_y = svg->y - 7;
    svg_text(out, right, named_y, share_font, STR("busy"));
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        const double y = track->top + fmin(track->height / 2.0, 16);
        if (scene->track_count <= NAMED_LANES)
            svg_rect(out, scene->left, track->top + 1, scene->width, track->height - 2, BAND_GREY,
                     STR(""));
        if (y - named_y < NAMED_HEIGHT)
            continue;
        named_y = y;
        const Figure percent = busy_share(scene, track);
        share.n = 0;
        buf_printf(&share, "%s%%",
                   track->busy.ns && str_is(figure_str(&percent), "0.0") ? "<0.1" : percent.text);
        svg_text(out, scene->left - 8, y, name_font, track->lane->name);
        svg_text(out, right, y, share_font, buf_str(&share));
    }
    buf_free(&share);
}

static void draw_axis(const Scene *scene, Svg *svg, int height)
{
    const double from = (double)((Wide)scene->window.from_ns - scene->window.origin_ns);
    const double length = (double)scene_length(scene);
    const UnitOfTime *unit = time_unit_for((from + length) / 2e9);
    const double unit_ns = exact_powers[unit->places];
    Axis axis;
    Buf title = {0};
    axis_make(&axis, SCALE_EXACT, from / unit_ns, (from + length) / unit_ns, scene->left,
              scene->left + scene->width);
    buf_printf(&title, "%s (%s)", scene_quantity(scene), unit->symbol);
    axis_draw_grid(&svg->body, &axis, svg->y, svg->y + height + 2);
    axis_draw_below(&svg->body, &axis, svg->y + height + 2, buf_str(&title));
    buf_free(&title);
}

static void choose_colours(Scene *scene)
{
    enum { MOST = 500, WHOLE_LEGEND = 60 };
    const int64_t top = scene->settings->common.top;
    const size_t count = scene->ranked_count;
    size_t named = 0;
    scene->class_names = arena_allocate(&scene->memory, count * sizeof(Str));
    scene->colours = arena_allocate(&scene->memory, count * sizeof(Colour));
    for (size_t i = 0; i < count; i++) {
        scene->class_names[i] = scene->trace->classes.keys[scene->ranked[i]];
        named += magma_colour(scene->class_names[i], &scene->colours[i]);
    }
    /* A short tail, or a trace in MAGMA's own classes, is listed whole. */
    const bool whole = count <= WHOLE_LEGEND && count - named <= LEGEND_CLASSES + 1;
    const size_t wanted = top >= 0 ? (size_t)(top < MOST ? top : MOST)
                          : whole  ? WHOLE_LEGEND
                                   : LEGEND_CLASSES;
    scene->legend_count = wanted < count ? wanted : count;
    stylesheet_paint(&scene->settings->stylesheet, scene->class_names, count, scene->legend_count,
                     scene->colours);
}

static void draw_legend(Scene *scene, Svg *svg, Buf *label)
{
    const size_t shown = scene->legend_count, hidden = scene->ranked_count - shown;
    LegendEntry *entries = arena_allocate(&scene->memory, (shown + 1) * sizeof *entries);
    for (size_t i = 0; i < shown; i++) {
        const Figure time = duration(scene->classes[scene->ranked[i]].ns);
        buf_set(label, scene->class_names[i]);
        buf_put(label, class_meaning(scene->class_names[i]));
        entries[i] = (LegendEntry){arena_copy(&scene->memory, buf_str(label)),
                                   arena_copy(&scene->memory, figure_str(&time)), scene->colours[i],
                                   MARK_SWATCH};
    }
    label->n = 0;
    buf_printf(label, "%zu more class%s", hidden, hidden == 1 ? "" : "es");
    entries[shown] = (LegendEntry){buf_str(label), STR(""), PAPER, MARK_NONE};
    svg_legend(svg, entries, shown + (hidden > 0));
}

static void draw_heading(Scene *scene, Svg *svg, Buf *note)
{
    const Settings *settings = scene->settings;
    const Str source = str_of(scene->trace->files->source);
    const bool named = scene->trace->file_count == 1 && !str_is(source, "stdin");
    const Str title = named ? path_name(source) : STR("Timeline");
    svg_start(svg, "timeline", settings->width ? (double)settings->width : DEFAULT_WIDTH,
              settings->title ? str_of(settings->title) : title);
    buf_printf(note, "%s on %s over %s", figure_counted(scene->event_count, "event").text,
               figure_counted(scene->track_count, "lane").text, duration(scene_length(scene)).text);
    bool crowded = false;
    for (size_t i = 0; i < scene->track_count; i++)
        crowded |= scene->tracks[i].crowded;
    if (crowded)
        buf_printf(note, "; spans deeper than %zu share a lane's last row", scene->row_limit);
    scene->note = arena_copy(&scene->memory, buf_str(note));
    svg_note(svg, scene->note);
    svg->y += 16;
}

static void draw_scene(Scene *scene, Svg *svg)
{
    const Stylesheet *sheet = &scene->settings->stylesheet;
    Buf *out = &svg->body, scratch = {0};
    choose_colours(scene);
    draw_heading(scene, svg, &scratch);
    const int height = lay_out(scene, svg);
    const double room =
        fmax(svg->width / DEFAULT_WIDTH, 1) * fmax((double)scene->track_count / SMALL_LANES, 1);
    draw_lanes(scene, svg);
    draw_axis(scene, svg, height);
    buf_put(out, "<g class=\"events\"");
    if (sheet->outlined)
        buf_printf(out, " stroke=\"#%06x\" stroke-width=\"%s\"", sheet->outline,
                   figure_places(sheet->outline_width, 2).text);
    buf_put(out, ">\n");
    scene_paint(scene, (size_t)(BARS_BYTES * room), out);
    buf_put(out, "</g>\n");
    svg->y += height + AXIS_HEIGHT + 10;
    draw_legend(scene, svg, &scratch);
    const double unspent = fmax(BARS_BYTES * room - (double)out->n, 0);
    scene_detail(scene, (size_t)(DETAIL_BYTES * room), (size_t)(DETAIL_BYTES * room + unspent),
                 out);
    buf_free(&scratch);
}

bool timeline_draw(Trace *trace, const Settings *settings, Svg *svg)
{
    Scene scene = {.trace = trace, .settings = settings};
    bool ok = choose_lanes(&scene, settings) && choose_window(&scene, settings);
    if (ok) {
        scene_stack(&scene);
        ok = scene.event_count || fail_as(REASON_EMPTY, NULL, 0,
                                          "nothing to draw: no event lies between --from and --to");
    }
    if (ok)
        draw_scene(&scene, svg);
    free(scene.tracks);
    arena_free(&scene.memory);
    return ok;
}
