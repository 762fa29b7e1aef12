/* Reads a manifest, and the messages and outlines that it names. */
#include "tools/flopsum/page/page.h"

#include <math.h>
#include <unistd.h>

enum {
    FILE_LIMIT = 1 << 30,
    CHART_BUDGET = 12000000, /* bytes on one page; later charts are only linked */
};

static const char *const role_names[ROLES] = {"input", "old", "total", "answer", "check", "pair"};

static size_t index_of(Str name, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && !str_is(name, names[i]))
        i++;
    return i;
}

static Tone tone_of(Str name)
{
    return (Tone)(index_of(name, tone_names, TONES) % TONES);
}

static Buf file_text;

/* A file's bytes, which last until the next call. */
static Str whole_file(const char *path)
{
    Input input;
    Str text = {0};
    if (*path && !(input_open(&input, path) && input_all(&input, FILE_LIMIT, &text)))
        die_reported();
    buf_set(&file_text, text);
    if (*path)
        input_close(&input);
    return buf_str(&file_text);
}

/* Takes the next record off what whole_file() gave. Cells past its last read as empty, up to the
 * fifth. They last until the next call. */
static Names next_record(Str *rest)
{
    static uint32_t starts[CSV_STARTS];
    static Str cells[CSV_STARTS];
    const Record record = csv_split(*rest, ',', starts);
    if (record.doubled)
        csv_undouble(file_text.p + (rest->p - file_text.p), starts, record.cells);
    memset(cells, 0, 5 * sizeof *cells);
    for (size_t i = 0; i < record.cells; i++) {
        cells[i] = csv_unwrap(csv_raw(rest->p, starts, i));
        str_skip(&cells[i], "'");
    }
    *rest = str_from(*rest, record.size);
    return (Names){cells, record.cells};
}

static Str unescaped(Arena *arena, Str cell)
{
    char *text = arena_allocate(arena, cell.n + 1);
    size_t n = 0;
    for (size_t i = 0; i < cell.n; i++) {
        const bool escaped = cell.p[i] == '\\' && i + 1 < cell.n;
        const char c = cell.p[i += escaped];
        text[n++] = (char)(escaped && c == 't' ? '\t' : escaped && c == 'n' ? '\n' : c);
    }
    return (Str){text, n};
}

Manifest *manifest_read(const char *path)
{
    Manifest *manifest = allocate_lasting(1, sizeof *manifest);
    for (Str rest = whole_file(path); rest.n;) {
        Str line = str_cut(&rest, '\n');
        Item item = {.rank = SIZE_MAX};
        for (size_t i = 0; i < ITEM_COLUMNS; i++) {
            item.cell[i] = unescaped(&manifest->text, str_cut(&line, '\t'));
            if (i >= ITEM_INPUT && item.cell[i].n && access(item.cell[i].p, F_OK) != 0)
                item.cell[i] = STR("");
        }
        item.role = (Role)index_of(item.cell[ITEM_ROLE], role_names, ROLES);
        if (item.role == ROLES)
            die("%s:%zu: this is no line of a report's manifest", path, manifest->item_count + 1);
        RESERVE(manifest->items, manifest->item_capacity, manifest->item_count + 1);
        manifest->items[manifest->item_count++] = item;
    }
    return manifest;
}

static void add_finding(Manifest *manifest, Finding finding)
{
    finding.topic = arena_copy(&manifest->text, finding.topic);
    finding.text = arena_copy(&manifest->text, finding.text);
    finding.order = manifest->finding_count;
    RESERVE(manifest->findings, manifest->finding_capacity, manifest->finding_count + 1);
    manifest->findings[manifest->finding_count++] = finding;
}

/* "a.log:3: us is 'fast'". Our own table of an input goes by the input's name. */
static Str message_text(Arena *arena, const Item *item, Str source, Str line, Str words)
{
    const Str name = item->cell[ITEM_NAME];
    const bool ours = str_equal(source, item->cell[ITEM_TABLE]);
    Buf text = {0};
    if (!source.n || ours || !str_ends(name, arena_copy(arena, source).p))
        buf_printf(&text, "%s: ", name.p);
    else
        source = name;
    if (source.n && !ours)
        buf_printf(&text, "%.*s%s%.*s: ", STR_ARG(source), line.n ? ":" : "", STR_ARG(line));
    buf_add(&text, words);
    const Str copy = arena_copy(arena, buf_str(&text));
    buf_free(&text);
    return copy;
}

static void read_messages(Manifest *manifest, Item *item)
{
    const bool made = item->cell[ITEM_TABLE].n;
    if (item->role == ROLE_ANSWER || str_is(item->cell[ITEM_KIND], "unknown"))
        return;
    for (Str rest = whole_file(item->cell[ITEM_MESSAGES].p); rest.n;) {
        const Str *cell = next_record(&rest).name;
        const size_t reason = index_of(cell[0], reason_names, REASONS);
        Str *first = reason == REASON_WARNING ? &item->warning : &item->error;
        item->failed_check |= str_is(cell[0], "check");
        /* An empty input is an error, but a table with nothing to draw is none. */
        if (reason < REASONS && !first->n && !(reason == REASON_EMPTY && made))
            *first = message_text(&manifest->text, item, cell[1], cell[2], cell[3]);
    }
    if (!made && !item->error.n)
        item->error = message_text(&manifest->text, item, STR(""), STR(""), STR("cannot be read"));
}

/* What the total of the DBCSR counters tells is not repeated for each input. */
static void read_findings(Manifest *manifest, Item *item, Interner *totalled)
{
    const size_t first = manifest->finding_count;
    bool blamed = false;
    for (Str rest = whole_file(item->cell[ITEM_OUTLINE].p); rest.n;) {
        const Str *cell = next_record(&rest).name;
        Finding finding = {item, cell[2], cell[1], tone_of(cell[3]), .weight = 0};
        const bool info = finding.tone == TONE_INFO, total = item->role == ROLE_TOTAL;
        if (!str_is(cell[0], "finding") ||
            (total ? !info : info && intern_find(totalled, finding.topic) != NOT_INTERNED))
            continue;
        if (total)
            intern(totalled, finding.topic);
        if (cell[4].n)
            parse_double(cell[4], &finding.weight);
        blamed |= finding.tone == TONE_BAD;
        add_finding(manifest, finding);
    }
    if (item->failed_check && !blamed && first < manifest->finding_count)
        manifest->findings[first].tone = TONE_BAD;
}

static int by_importance(const void *a, const void *b)
{
    const Finding *x = a, *y = b;
    return x->tone != y->tone       ? (int)y->tone - (int)x->tone
           : x->weight != y->weight ? (x->weight < y->weight) - (x->weight > y->weight)
                                    : (x->order > y->order) - (x->order < y->order);
}

void manifest_gather_findings(Manifest *manifest)
{
    Buf text = {0};
    Interner ids = {0}, totalled = {0};
    for (Item *item = manifest->items; item < manifest->items + manifest->item_count; item++) {
        intern(&ids, item->cell[ITEM_ID]);
        if (item->role == ROLE_TOTAL && str_is(item->cell[ITEM_KIND], "dbcsr"))
            read_findings(manifest, item, &totalled);
    }
    for (Item *item = manifest->items; item < manifest->items + manifest->item_count; item++) {
        read_messages(manifest, item);
        if (str_is(item->cell[ITEM_KIND], "other") && item->cell[ITEM_TABLE].n &&
            !item->cell[ITEM_CHART].n) {
            /* It only looked like a summary, as prose around a table does. */
            item->cell[ITEM_KIND] = STR("unknown");
            item->cell[ITEM_FORMAT] = item->cell[ITEM_TABLE] = item->error = STR("");
        }
        const bool made = item->cell[ITEM_TABLE].n;
        if (item->error.n && !made && item->role == ROLE_PAIR) {
            add_finding(manifest,
                        (Finding){item, STR("Not compared"), item->error, .tone = TONE_WARN});
            item->error = STR("");
        } else if (item->error.n) {
            add_finding(manifest,
                        (Finding){item, STR("Errors"), item->error, TONE_BAD, .weight = INFINITY});
        }
        if (item->role == ROLE_INPUT && !made && item->error.n)
            item->cell[ITEM_KIND] = STR("broken");
        const uint32_t original = intern_find(&ids, item->cell[ITEM_ORIGINAL]);
        if (item->role == ROLE_INPUT && original != NOT_INTERNED) {
            text.n = 0;
            buf_printf(&text, "The same measurements as %s, so they count once.",
                       manifest->items[original].cell[ITEM_NAME].p);
            add_finding(manifest, (Finding){item, STR("Copies"), buf_str(&text), .weight = 0});
        } else if (item->role != ROLE_TOTAL) {
            read_findings(manifest, item, &totalled);
        }
    }
    buf_free(&text);
    interner_free(&ids);
    interner_free(&totalled);
    if (manifest->finding_count)
        qsort(manifest->findings, manifest->finding_count, sizeof(Finding), by_importance);
}

static void show_outline(Report *report, Str rest)
{
    for (Grid grid = {0}; rest.n;) {
        const Names record = next_record(&rest);
        const Str part = record.name[0], text = record.name[1];
        if (str_is(part, "heading"))
            report_heading(report, "%.*s", STR_ARG(text));
        else if (str_is(part, "paragraph"))
            report_paragraph(report, "%.*s", STR_ARG(text));
        else if (str_is(part, "finding"))
            report_finding(report, (Topic){"", tone_of(record.name[3])}, 0, "%.*s", STR_ARG(text));
        for (size_t i = 1; i < record.count; i++) {
            if (str_is(part, "table") && !grid.rows)
                grid_column(&grid, record.name[i]);
            else if (str_is(part, "row") && record.count == grid.names.count + 1)
                grid_text(&grid, record.name[i]);
        }
        if (grid.names.count && !str_starts(rest, "row,")) {
            report_table(report, &grid);
            grid_free(&grid);
            grid = (Grid){0};
        }
    }
}

void show_part(Report *report, Str path)
{
    static size_t chart_bytes;
    Str text = whole_file(path.p);
    if (str_ends(path, ".outline")) {
        show_outline(report, text);
    } else if (str_ends(path, ".faults")) {
        for (Str line; (line = str_line(&text)).n || text.n;)
            report_finding(report, (Topic){"", TONE_BAD}, 0, "%.*s", STR_ARG(line));
    } else if (!str_ends(path, ".svg") && text.n) {
        report_verbatim(report, text);
    } else if (report->style == STYLE_HTML && text.n && chart_bytes < CHART_BUDGET) {
        chart_bytes += text.n;
        buf_printf(&report->text, "<figure>\n%.*s</figure>\n", STR_ARG(text));
    }
}
