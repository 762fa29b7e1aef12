#include "lib/cli/writer.h"

#include "lib/base/escape.h"
#include "lib/cli/shaping.h"
#include "lib/io/blocks.h"

enum {
    PAGE_ROWS = 20000,      /* a text or Markdown table is laid out this many rows at a time */
    HOLD_BACK = 256 * 1024, /* so that a small input with a mistyped column prints only the error */
};

/* One worker's rows, until they are committed. */
typedef struct {
    _Alignas(CACHE_LINE) Buf text; /* when streaming */
    Grid grid;                     /* when holding rows */
    size_t rows;
    ShapingSpace space;
} Pending;

struct Writer {
    const Common *common;
    Output *output;
    ShowGrid *show; /* or NULL */
    void *page;
    enum { AS_CSV, AS_JSONL, FOR_PEOPLE } encoding;
    Style style;
    const char *preferred;
    bool has_columns, holding, paged;
    Shaping shaping;
    Names shown;
    Str *json_keys; /* with their punctuation */
    bool *json_text;
    Pending *pending; /* by worker */
    Grid held;
    _Atomic uint64_t last_of_top; /* a row with a larger cell_sort_key() cannot reach --top */
    size_t rows;
    Buf text;
    Arena memory;
};

Writer *writer_open(const Common *common, Output *output)
{
    Writer *writer = allocate(1, sizeof *writer);
    const bool csv = common->format ? format_is(common, "csv") : !output_is_terminal(output);
    *writer = (Writer){.common = common,
                       .output = output,
                       .style = style_of(common->format),
                       .last_of_top = UINT64_MAX};
    writer->encoding = csv ? AS_CSV : format_is(common, "jsonl") ? AS_JSONL : FOR_PEOPLE;
    writer->pending = allocate_aligned(thread_count(), sizeof *writer->pending);
    return writer;
}

Writer *writer_open_within(const Common *common, Output *output, ShowGrid *show, void *page)
{
    Writer *writer = writer_open(common, output);
    writer->show = show;
    writer->page = page;
    writer->encoding = FOR_PEOPLE;
    return writer;
}

void writer_prefer(Writer *writer, const char *columns)
{
    if (writer->encoding == FOR_PEOPLE && writer->style == STYLE_TEXT)
        writer->preferred = columns;
}

static void prepare_json(Writer *writer)
{
    const Names names = writer->shown;
    writer->json_keys = arena_allocate(&writer->memory, names.count * sizeof(Str));
    writer->json_text = arena_allocate(&writer->memory, names.count * sizeof(bool));
    Buf key = {0};
    for (size_t i = 0; i < names.count; i++) {
        buf_set(&key, i ? STR(",\"") : STR("{\""));
        escape_json(&key, names.name[i]);
        buf_put(&key, "\":");
        writer->json_keys[i] = arena_copy(&writer->memory, buf_str(&key));
        writer->json_text[i] = column_is_text(names.name[i]);
    }
    buf_free(&key);
}

void writer_columns(Writer *writer, Names names)
{
    const Common *common = writer->common;
    Shaping *shaping = &writer->shaping;
    shaping_start(shaping, common, names, writer->preferred);
    writer->has_columns = true;
    writer->shown = (Names){shaping->names.name + shaping->key_count,
                            shaping->names.count - shaping->key_count};
    writer->holding = writer->encoding == FOR_PEOPLE || shaping->key_count || common->top >= 0;
    if (writer->holding)
        grid_name_columns(&writer->held, shaping->names);
    if (writer->encoding == AS_CSV)
        csv_write(&writer->text, writer->shown.name, writer->shown.count);
    if (writer->encoding == AS_JSONL)
        prepare_json(writer);
}

bool writer_has_columns(const Writer *writer)
{
    return writer->has_columns;
}

/* JSON allows fewer spellings than C does: not "+1", "01", ".5" or "5.". */
static bool is_json_number(Str cell)
{
    Decimal value;
    if (!decimal_parse(cell, &value))
        return false;
    str_skip(&cell, "-");
    const size_t point = str_find(cell, ".");
    return is_digit(*cell.p) && !(*cell.p == '0' && cell.n > 1 && is_digit(cell.p[1])) &&
           (point == cell.n || (point + 1 < cell.n && is_digit(cell.p[point + 1])));
}

static void encode_json(const Writer *writer, Buf *out, const Str *cells)
{
    for (size_t i = 0; i < writer->shown.count; i++) {
        buf_add(out, writer->json_keys[i]);
        if (!cells[i].n) {
            buf_put(out, "null");
        } else if (!writer->json_text[i] && is_json_number(cells[i])) {
            buf_add(out, cells[i]);
        } else {
            buf_char(out, '"');
            escape_json(out, cells[i]);
            buf_char(out, '"');
        }
    }
    buf_put(out, "}\n");
}

static void encode(const Writer *writer, Buf *out, const Str *cells)
{
    if (writer->encoding == AS_CSV)
        csv_write(out, cells, writer->shown.count);
    else
        encode_json(writer, out, cells);
}

bool writer_add(Writer *writer, size_t worker, const Str *cells)
{
    Pending *pending = &writer->pending[worker];
    const Names names = writer->shaping.names;
    cells = shaping_apply(&writer->shaping, &pending->space, cells);
    if (!cells)
        return false;
    pending->rows++;
    if (!writer->holding) {
        encode(writer, &pending->text, cells);
        return true;
    }
    const uint64_t last = atomic_load_explicit(&writer->last_of_top, memory_order_relaxed);
    if (last != UINT64_MAX && cell_sort_key(*cells, writer->shaping.keys->descending) > last)
        return true;
    if (!pending->grid.names.count)
        grid_name_columns(&pending->grid, names);
    grid_cells(&pending->grid, cells, names.count);
    return true;
}

static void pass_on(Writer *writer)
{
    output_write(writer->output, buf_str(&writer->text));
    writer->text.n = 0;
}

static void rank_held(Writer *writer)
{
    const Shaping *shaping = &writer->shaping;
    const int64_t top = writer->common->top;
    grid_sort(&writer->held, shaping->keys, shaping->key_count);
    if (top < 0 || writer->held.rows < (size_t)top)
        return;
    grid_truncate(&writer->held, (size_t)top);
    if (top && shaping->key_count)
        writer->last_of_top =
            cell_sort_key(grid_cell(&writer->held, (size_t)top - 1, 0), shaping->keys->descending);
}

static void print_page(Writer *writer, bool last)
{
    const bool chosen = writer->common->columns != NULL;
    const bool continued = writer->style == STYLE_MARKDOWN && (writer->paged || !last);
    const Layout layout = {
        .style = writer->style,
        .width = output_width(writer->output),
        .hidden = writer->shaping.key_count,
        .keep_empty = chosen || continued,
        .hoist_constants = !chosen,
        .rows_only = continued && writer->paged,
    };
    if (writer->show) {
        writer->show(writer->page, &writer->held,
                     (Layout){.hidden = layout.hidden, .keep_empty = chosen});
    } else if (writer->style == STYLE_HTML) {
        print_page_start(&writer->text, str_of(tool_name));
        print_grid(&writer->text, &writer->held, layout);
        print_page_end(&writer->text);
    } else if (writer->held.rows || !writer->paged) {
        buf_put(&writer->text, writer->paged && !continued ? "\n" : "");
        print_grid(&writer->text, &writer->held, layout);
    }
    writer->paged = true;
    grid_truncate(&writer->held, 0);
    pass_on(writer);
}

/* Keeps the held rows few, where the order of printing allows it. */
static void relieve(Writer *writer)
{
    const int64_t top = writer->common->top;
    if (writer->held.rows < PAGE_ROWS)
        return;
    if (top >= 0 && writer->held.rows / 2 > (size_t)top)
        rank_held(writer);
    else if (top < 0 && !writer->shaping.key_count && !writer->show && writer->style != STYLE_HTML)
        print_page(writer, false);
}

void writer_commit(Writer *writer, size_t worker)
{
    Pending *pending = &writer->pending[worker];
    writer->rows += pending->rows;
    pending->rows = 0;
    if (writer->holding) {
        grid_append(&writer->held, &pending->grid);
        grid_truncate(&pending->grid, 0);
        relieve(writer);
    } else if (writer->text.n + pending->text.n < HOLD_BACK) {
        buf_add(&writer->text, buf_str(&pending->text));
    } else {
        pass_on(writer);
        output_write(writer->output, buf_str(&pending->text));
    }
    pending->text.n = 0;
}

void writer_discard(Writer *writer)
{
    for (size_t i = 0; i < thread_count(); i++) {
        writer->pending[i].rows = writer->pending[i].text.n = 0;
        grid_truncate(&writer->pending[i].grid, 0);
    }
}

void writer_row(Writer *writer, const Str *cells)
{
    writer_add(writer, 0, cells);
    writer_commit(writer, 0);
}

void writer_flush(Writer *writer)
{
    if (writer->holding)
        return;
    pass_on(writer);
    output_flush(writer->output);
}

static void encode_held(void *job, size_t first, size_t end, size_t worker)
{
    const Writer *writer = job;
    Str *cells = allocate(writer->held.names.count, sizeof *cells);
    for (size_t row = first; row < end; row++) {
        grid_row(&writer->held, row, cells);
        encode(writer, &writer->pending[worker].text, cells + writer->shaping.key_count);
    }
    free(cells);
}

static void pass_on_encoded(void *job, size_t worker)
{
    const Writer *writer = job;
    output_write(writer->output, buf_str(&writer->pending[worker].text));
    writer->pending[worker].text.n = 0;
}

static void print_held(Writer *writer)
{
    rank_held(writer);
    if (writer->encoding == FOR_PEOPLE) {
        print_page(writer, true);
        return;
    }
    pass_on(writer);
    in_chunks(writer->held.rows, encode_held, pass_on_encoded, writer);
}

void writer_close(Writer *writer)
{
    const bool any = writer->has_columns && (writer->rows || exit_status() != STATUS_BAD_INPUT);
    if (any && shaping_check(&writer->shaping)) {
        if (writer->holding)
            print_held(writer);
        pass_on(writer);
    }
    for (size_t i = 0; i < thread_count(); i++) {
        buf_free(&writer->pending[i].text);
        grid_free(&writer->pending[i].grid);
        shaping_space_free(&writer->shaping, &writer->pending[i].space);
    }
    shaping_free(&writer->shaping);
    grid_free(&writer->held);
    buf_free(&writer->text);
    arena_free(&writer->memory);
    free(writer->pending);
    free(writer);
}

void writer_add_grid(Writer *writer, const Grid *grid)
{
    Str *cells = allocate(grid->names.count, sizeof *cells);
    writer_columns(writer, grid->names);
    for (size_t row = 0; row < grid->rows; row++) {
        grid_row(grid, row, cells);
        writer_row(writer, cells);
    }
    free(cells);
}

void write_grid(const Common *common, Output *output, const Grid *grid)
{
    Writer *writer = writer_open(common, output);
    writer_add_grid(writer, grid);
    writer_close(writer);
}
