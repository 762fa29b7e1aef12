/* Paints the lanes. An event at least one cell wide is a bar. Thinner ones are merged: each cell
 * becomes a column, in which a class's height is its share of the cell's time. What rounding to
 * whole pixels gives or takes is carried to the class's next cell, so area stays true to time.
 * The exception is a class that has not shown for a while: it is drawn tall, to be seen. */
#include "lib/io/blocks.h"
#include "tools/svgtrace/timeline/timeline.h"

#include <math.h>

enum {
    LABEL_SIZE = 10,
    LEAST_LABELLED = 26,
    LEAST_CHARACTERS = 8,
    LEAST_PARTED = 4,
    NEVER = -1000000
};
/* How many cells a class may stay unseen, where it stands alone and among others. */
enum { LONE_GAP = 12, CROWDED_GAP = 200 };

/* One class in one row. */
typedef struct {
    float share;  /* of the open cell */
    float credit; /* pixels owed from earlier cells */
    int shown;    /* the cell in which it last showed */
    bool present; /* in the open cell */
} Account;

typedef struct {
    double reach; /* how far it is painted, in cells */
    int open;     /* the cell that is being filled */
    int inked;    /* the last cell that has a bar or a closed column */
    size_t present_count;
    uint16_t *present; /* the ranks of the classes in it */
    Account *accounts; /* by rank */
} RowState;

/* The path data of one class in one lane. */
typedef struct {
    Buf bars, columns;
    int pen_x, pen_y;
} Paths;

typedef struct {
    Buf bars, columns, labels;
} Layers;

typedef struct {
    const Scene *scene;
    const Track *track;
    Paths *paths; /* by rank */
    Buf *labels;
    Buf scratch;
} Painter;

typedef struct {
    uint16_t rank;
    int height, least;
} Segment;

/* Nearly all steps have one or two digits. */
static inline void add_step(Buf *out, char before, int number)
{
    if (number >= 0 || before != ' ')
        buf_char(out, before);
    if (number < 0)
        buf_char(out, '-');
    if (abs(number) >= 100)
        buf_put(out, figure_count(abs(number) / 10).text);
    else if (abs(number) >= 10)
        buf_char(out, (char)('0' + abs(number) / 10));
    buf_char(out, (char)('0' + abs(number) % 10));
}

/* A column is a stroke, because that takes the fewest bytes. */
static void add_column(Paths *paths, int x, int y, int height)
{
    add_step(&paths->columns, 'm', x - paths->pen_x);
    add_step(&paths->columns, ' ', y - paths->pen_y);
    add_step(&paths->columns, 'v', height);
    paths->pen_x = x;
    paths->pen_y = y + height;
}

/* The height at which a class is drawn even if it has not earned it. */
static int least_height(const Painter *painter, const RowState *row, uint16_t rank)
{
    const Scene *scene = painter->scene;
    const int height = painter->track->bar_height, gap = row->open - row->accounts[rank].shown;
    if (gap <= LONE_GAP)
        return 0;
    if (scene->classes[scene->ranked[rank]].events <= scene->event_count / 1000 + 10)
        return height;
    const bool alone = row->inked < row->open - 1;
    if (alone && gap > LONE_GAP * (int)row->present_count)
        return (height + 1) / 2;
    return gap > CROWDED_GAP ? (height + 3) / 4 : 0;
}

/* The classes that get a pixel or more. Returns how many, in order of rank. */
static size_t claim_pixels(const Painter *painter, RowState *row, Segment *segments)
{
    const int height = painter->track->bar_height;
    size_t count = 0;
    for (size_t i = 0; i < row->present_count; i++) {
        const uint16_t rank = row->present[i];
        Account *account = &row->accounts[rank];
        account->credit += account->share * (float)height;
        account->share = 0;
        account->present = false;
        const Segment segment = {rank, account->credit < 0.5F ? 0 : (int)(account->credit + 0.5F),
                                 least_height(painter, row, rank)};
        /* No cell with an event in it stays blank. */
        const bool blank = !count && i + 1 == row->present_count && row->inked < row->open;
        if (!segment.height && !segment.least && !blank)
            continue;
        size_t at = count++;
        for (; at && segments[at - 1].rank > rank; at--)
            segments[at] = segments[at - 1];
        segments[at] = segment;
    }
    return count;
}

/* Takes pixels from the tallest until all fit. Among equals, the rarer class keeps its own. */
static void fit_column(Segment *segments, size_t count, int total, int height)
{
    for (; total > height; total--) {
        Segment *tallest = segments;
        for (size_t i = 1; i < count; i++)
            tallest = segments[i].height > tallest->height ? &segments[i] : tallest;
        tallest->height--;
    }
}

static void close_cell(Painter *painter, RowState *row, size_t row_index)
{
    Segment claims[CLASS_LIMIT + 1], *segments = claims;
    const int height = painter->track->bar_height;
    size_t count = claim_pixels(painter, row, segments);
    if (count > (size_t)height) {
        segments += count - (size_t)height;
        count = (size_t)height;
    }
    int total = 0;
    for (size_t i = 0; i < count; i++) {
        const int least = segments[i].least ? segments[i].least : 1;
        segments[i].height = segments[i].height < least    ? least
                             : segments[i].height > height ? height
                                                           : segments[i].height;
        total += segments[i].height;
    }
    fit_column(segments, count, total, height);
    int y = row_top(painter->track, row_index) + height;
    for (size_t i = 0; i < count; i++) {
        Account *account = &row->accounts[segments[i].rank];
        const float left = account->credit - (float)segments[i].height;
        account->credit = left < -0.5F ? -0.5F : left;
        account->shown = row->open;
        y -= segments[i].height;
        add_column(&painter->paths[segments[i].rank], row->open, y, segments[i].height);
    }
    row->inked = row->inked > row->open ? row->inked : row->open;
    row->present_count = 0;
}

static inline void pour(Painter *painter, RowState *row, size_t row_index, int cell, uint32_t rank,
                        double share)
{
    if (cell != row->open && row->present_count)
        close_cell(painter, row, row_index);
    row->open = cell;
    Account *account = &row->accounts[rank];
    row->present[row->present_count] = (uint16_t)rank;
    row->present_count += !account->present;
    account->present = true;
    account->share += (float)share;
}

static void add_label(Painter *painter, const Event *event, uint32_t rank, double x, double width)
{
    const Scene *scene = painter->scene;
    const Track *track = painter->track;
    const Font font = {.size = track->bar_height > 16 ? SMALL_TEXT : LABEL_SIZE,
                       .colour = label_ink(scene->colours[rank]),
                       .room = width - 6};
    const Str name = short_name(kind_name(scene->trace, event->tag), &painter->scratch);
    const Str class = scene->class_names[rank];
    const Str unqualified = str_from(name, str_find(name, "::") + 2);
    Colour colour;
    const bool telling = magma_colour(class, &colour) && !str_among(class, "python idle other");
    /* The first that fits whole, or else a start of the name that says enough. */
    const Str labels[] = {name, unqualified, telling ? class : STR("")};
    Str label = text_start(name, font.size, font.room).n > LEAST_CHARACTERS ? name : STR("");
    for (size_t i = COUNT_OF(labels); i-- > 0;)
        if (labels[i].n && text_start(labels[i], font.size, font.room).n == labels[i].n)
            label = labels[i];
    if (label.n)
        svg_text(painter->labels, x + 3, row_top(track, event->mark) + track->bar_height / 2.0,
                 font, label);
}

/* `from` and `to` are in cells. */
static void add_bar(Painter *painter, const Event *event, uint32_t rank, double from, double to)
{
    const Scene *scene = painter->scene;
    const int height = painter->track->bar_height;
    const double x = round((scene->left + from * scene->cell) * 10) / 10;
    double width = round((scene->left + to * scene->cell) * 10) / 10 - x;
    /* A hairline parts neighbours of one colour. */
    width -= width >= 4 * LEAST_PARTED ? 0.6 : width >= LEAST_PARTED ? 0.3 : 0;
    const Figure across = px(width);
    buf_printf(&painter->paths[rank].bars, "M%s %dh%sv%dh-%sz", px(x).text,
               row_top(painter->track, event->mark), across.text, height, across.text);
    if (width >= LEAST_LABELLED * scene->cell && height > LABEL_SIZE)
        add_label(painter, event, rank, x, width);
}

static void paint_events(Painter *painter, RowState *rows)
{
    const Scene *scene = painter->scene;
    const Window window = scene->window;
    const Lane *lane = painter->track->lane;
    const double cells = (double)scene->width / scene->cell;
    const double cells_per_ns = cells / (double)scene_length(scene);
    const int last_cell = (int)ceil(cells) - 1;
    for (const Event *event = lane->events, *end = event + lane->count; event < end; event++) {
        const Event clipped = window_clip(window, *event);
        const uint32_t rank = scene->ranks[scene->trace->kind_classes[event->tag]];
        RowState *row = &rows[event->mark];
        double from = (double)((uint64_t)clipped.start - (uint64_t)window.from_ns) * cells_per_ns;
        double to = (double)((uint64_t)clipped.end - (uint64_t)window.from_ns) * cells_per_ns;
        /* Where spans share a row, each adds only what is not yet painted. */
        if (to <= row->reach)
            to = from = from < row->open ? row->open : from;
        else if (from < row->reach)
            from = row->reach;
        row->reach = to > row->reach ? to : row->reach;
        if (to - from >= 1) {
            if (row->present_count && from >= row->open + 2)
                close_cell(painter, row, event->mark);
            add_bar(painter, event, rank, from, to);
            row->inked = row->accounts[rank].shown = (int)to;
            continue;
        }
        const int cell = (int)from < last_cell ? (int)from : last_cell;
        const double border = cell < last_cell && to > cell + 1 ? cell + 1 : to;
        pour(painter, row, event->mark, cell, rank, border - from);
        if (border < to)
            pour(painter, row, event->mark, cell + 1, rank, to - border);
    }
}

static void add_path(Buf *out, const Scene *scene, size_t rank, const char *paint, Buf *data)
{
    if (!data->n)
        return;
    buf_printf(out, "<path data-class=\"%zu\" %s=\"#%06x\" d=\"", rank, paint,
               scene->colours[rank]);
    buf_add(out, buf_str(data));
    buf_put(out, "\"/>\n");
    data->n = 0;
}

static void paint_track(Painter *painter, Layers *layers)
{
    const Scene *scene = painter->scene;
    const size_t row_count = painter->track->rows, classes = scene->ranked_count;
    Account *accounts = allocate(row_count * classes, sizeof *accounts);
    uint16_t *present = allocate(row_count * (classes + 1), sizeof *present);
    RowState rows[ROW_LIMIT];
    for (size_t i = 0; i < row_count * classes; i++)
        accounts[i].shown = NEVER;
    for (size_t i = 0; i < row_count; i++)
        rows[i] = (RowState){.inked = NEVER,
                             .present = present + i * (classes + 1),
                             .accounts = accounts + i * classes};
    painter->labels = &layers->labels;
    paint_events(painter, rows);
    for (size_t i = 0; i < row_count; i++)
        close_cell(painter, &rows[i], i);
    for (size_t rank = 0; rank < classes; rank++) {
        Paths *paths = &painter->paths[rank];
        add_path(&layers->bars, scene, rank, "fill", &paths->bars);
        add_path(&layers->columns, scene, rank, "stroke", &paths->columns);
        paths->pen_x = paths->pen_y = 0;
    }
    free(accounts);
    free(present);
}

/* Returns the bytes that they take. */
static size_t paint_tracks(const Scene *scene, Layers *layers)
{
    size_t size = 0;
#pragma omp parallel num_threads((int)thread_count()) if (scene_is_large(scene)) reduction(+ : size)
    {
        Painter painter = {.scene = scene, .paths = allocate(scene->ranked_count, sizeof(Paths))};
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < scene->track_count; i++) {
            layers[i].bars.n = layers[i].columns.n = layers[i].labels.n = 0;
            painter.track = &scene->tracks[i];
            paint_track(&painter, &layers[i]);
            size += layers[i].bars.n + layers[i].columns.n + layers[i].labels.n;
        }
        for (size_t i = 0; i < scene->ranked_count; i++) {
            buf_free(&painter.paths[i].bars);
            buf_free(&painter.paths[i].columns);
        }
        free(painter.paths);
        buf_free(&painter.scratch);
    }
    return size;
}

/* The cell width that should fit the budget, so that most pictures are painted once. */
static int likely_cell(const Scene *scene, size_t budget)
{
    enum { BYTES_PER_SEGMENT = 6 };
    double bytes = 0;
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        const double segments = fmin((double)scene->ranked_count, track->bar_height);
        bytes += BYTES_PER_SEGMENT *
                 fmin((double)track->lane->count, (double)track->rows * scene->width * segments);
    }
    return bytes > (double)budget &&
                   scene->event_count > 10 * (size_t)scene->width * scene->track_count
               ? 2
               : 1;
}

static void move_text(Buf *out, Buf *text)
{
    buf_add(out, buf_str(text));
    buf_free(text);
}

void scene_paint(Scene *scene, size_t budget, Buf *out)
{
    Layers *layers = allocate(scene->track_count, sizeof *layers);
    scene->cell = likely_cell(scene, budget);
    for (size_t size; (size = paint_tracks(scene, layers)) > budget && scene->cell < scene->width;)
        scene->cell =
            (int)fmin(ceil(scene->cell * 1.05 * (double)size / (double)budget), scene->width);
    buf_put(out, "<g class=\"bars\">\n");
    for (size_t i = 0; i < scene->track_count; i++)
        move_text(out, &layers[i].bars);
    buf_printf(out,
               "</g>\n<g class=\"merged\" fill=\"none\" stroke-width=\"1\" "
               "transform=\"translate(%s) scale(%d 1)\">\n",
               px(scene->left + scene->cell / 2.0).text, scene->cell);
    for (size_t i = 0; i < scene->track_count; i++)
        move_text(out, &layers[i].columns);
    buf_put(out, "</g>\n<g class=\"labels\" stroke=\"none\">\n");
    for (size_t i = 0; i < scene->track_count; i++)
        move_text(out, &layers[i].labels);
    buf_put(out, "</g>\n");
    free(layers);
}
