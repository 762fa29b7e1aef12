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

static Buf file_text, scratch;
static Arena texts;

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

static Str unescaped(Str cell)
{
    char *text = arena_allocate(&texts, cell.n + 1);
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
            item.cell[i] = unescaped(str_cut(&line, '\t'));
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

static void add_finding(Manifest *manifest, Item *item, Str topic, Tone tone, double weight,
                        Str text)
{
    RESERVE(manifest->findings, manifest->finding_capacity, manifest->finding_count + 1);
    manifest->findings[manifest->finding_count] =
        (Finding){item,   arena_copy(&texts, topic), arena_copy(&texts, text), tone,
                  weight, manifest->finding_count};
    manifest->finding_count++;
}

/* "a.log:3: us is 'fast'". Our own table of an input goes by the input's name. */
static Str message_text(const Item *item, Str source, Str line, Str words)
{
    const Str name = item->cell[ITEM_NAME];
    const bool theirs = source.n && !str_equal(source, item->cell[ITEM_TABLE]);
    const bool other_file = theirs && !str_ends(name, buf_set(&scratch, source));
    buf_set(&scratch, name);
    if (other_file)
        buf_printf(&scratch, ": %.*s", STR_ARG(source));
    if (theirs && line.n)
        buf_printf(&scratch, ":%.*s", STR_ARG(line));
    buf_printf(&scratch, ": %.*s", STR_ARG(words));
    return arena_copy(&texts, buf_str(&scratch));
}

static void read_messages(Item *item)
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
            *first = message_text(item, cell[1], cell[2], cell[3]);
    }
    if (!made && !item->error.n)
        item->error = message_text(item, STR(""), STR(""), STR("cannot be read"));
}

/* DBCSR's flops and the scaling are told for all inputs together, and so not again for each. */
static bool speaks_for_all(const Item *item)
{
    return item->role == ROLE_TOTAL
               ? str_is(item->cell[ITEM_KIND], "dbcsr")
               : item->role == ROLE_ANSWER && str_starts(item->cell[ITEM_ID], "scaling-");
}

static void read_findings(Manifest *manifest, Item *item)
{
    static Interner told; /* kind, tone and topic */
    bool blamed = false;
    for (Str rest = whole_file(item->cell[ITEM_OUTLINE].p); rest.n;) {
        const Str *cell = next_record(&rest).name;
        const Tone tone = tone_of(cell[3]);
        if (!str_is(cell[0], "finding") || (item->role == ROLE_TOTAL && tone != TONE_INFO))
            continue;
        buf_set(&scratch, item->cell[ITEM_KIND]);
        buf_printf(&scratch, " %d %.*s", (int)tone, STR_ARG(cell[2]));
        double weight = 0;
        if (item->role != ROLE_TOTAL) /* which knows no times, and so not what is at stake */
            parse_double(cell[4], &weight);
        if (speaks_for_all(item))
            intern(&told, buf_str(&scratch));
        if (speaks_for_all(item) || intern_find(&told, buf_str(&scratch)) == NOT_INTERNED)
            add_finding(manifest, item, cell[2], tone, weight, cell[1]);
        blamed |= tone == TONE_BAD;
    }
    if (item->failed_check && !blamed)
        add_finding(manifest, item, STR("Failed checks"), TONE_BAD, 0,
                    STR("The comparison fails."));
}

/* Errors and failures come first, and then the rest of what BASELINE asked. */
static int urgency(const Finding *finding)
{
    const bool asked =
        finding->tone == TONE_BAD || str_is(finding->item->cell[ITEM_KIND], "baseline");
    return (int)finding->tone + asked * TONES;
}

static int by_importance(const void *a, const void *b)
{
    const Finding *x = a, *y = b;
    return urgency(x) != urgency(y) ? urgency(y) - urgency(x)
           : x->weight != y->weight ? (x->weight < y->weight) - (x->weight > y->weight)
                                    : (x->order > y->order) - (x->order < y->order);
}

void manifest_gather_findings(Manifest *manifest)
{
    Item *const end = manifest->items + manifest->item_count;
    for (Item *item = manifest->items; item < end; item++)
        if (speaks_for_all(item))
            read_findings(manifest, item);
    for (Item *item = manifest->items; item < end; item++) {
        Str *cell = item->cell;
        read_messages(item);
        if (str_is(cell[ITEM_KIND], "other") && cell[ITEM_TABLE].n && !cell[ITEM_CHART].n) {
            /* It only looked like a summary, as prose around a table does. */
            cell[ITEM_KIND] = STR("unknown");
            cell[ITEM_FORMAT] = cell[ITEM_TABLE] = item->error = STR("");
        }
        if (item->error.n && !cell[ITEM_TABLE].n && item->role == ROLE_PAIR) {
            add_finding(manifest, item, STR("Not compared"), TONE_WARN, 0, item->error);
            item->error = STR("");
        } else if (item->error.n) {
            add_finding(manifest, item, STR("Errors"), TONE_BAD, INFINITY, item->error);
        }
        if (item->role == ROLE_INPUT && !cell[ITEM_TABLE].n && item->error.n)
            cell[ITEM_KIND] = STR("broken");
        if (item->role == ROLE_INPUT && cell[ITEM_ORIGINAL].n) {
            scratch.n = 0;
            buf_printf(&scratch, "The same measurements as %s, so they count once.",
                       cell[ITEM_ORIGINAL].p);
            add_finding(manifest, item, STR("Copies"), TONE_INFO, 0, buf_str(&scratch));
        } else if (item->role != ROLE_TOTAL && !speaks_for_all(item)) {
            read_findings(manifest, item);
        }
    }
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
        else if (str_is(part, "verbatim"))
            report_verbatim(report, text);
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
