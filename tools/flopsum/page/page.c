/* The page of `make report`: findings, a section for each kind of input, and the list of inputs. */
#include "tools/flopsum/page/page.h"

#include "lib/base/escape.h"

#include <unistd.h>

static const unsigned char style_sheet[] = {
#include "tools/flopsum/page/index.css.inc"
};
static const unsigned char script[] = {
#include "tools/flopsum/page/index.js.inc"
};

enum {
    SHOWN_INPUTS = 8,    /* of each kind, unless --top says otherwise */
    LEADING = 3,         /* findings of a topic, and inputs of a section, that need no click */
    MOST_FINDINGS = 200, /* of a topic */
    MOST_WARNINGS = 6,   /* of a topic, in text, which cannot be unfolded */
};

typedef struct {
    const char *kind, *heading, *one, *many, *label;
} Section;

static const Section sections[] = {
    {"baseline", "Against the baseline", NULL, NULL, NULL},
    {"loops", "Profiles", "profile", "profiles", "profile"},
    {"results", "Benchmarks", "benchmark log", "benchmark logs", "benchmark"},
    {"dbcsr", "CP2K and DBCSR", "CP2K log or counter table", "CP2K logs or counter tables",
     "DBCSR"},
    {"events", "Traces", "trace", "traces", "trace"},
    {"other", "Other tables", "other table", "other tables", "table"},
    {"unknown", NULL, "unknown file", "unknown files", "unknown"},
    {"broken", NULL, "broken file", "broken files", "broken"},
};
enum { SECTIONS = COUNT_OF(sections), BROKEN = SECTIONS - 1 };

typedef struct {
    Manifest *manifest;
    Report report;
    bool html;
    Item **ranked; /* the items, most telling first */
    size_t inputs[SECTIONS], shown[SECTIONS], copies;
} Page;

/* Markup for the HTML alone. It is not escaped. */
#define markup(page, ...) ((page)->html ? buf_printf(&(page)->report.text, __VA_ARGS__) : (void)0)

/* Users' text between two pieces of markup. */
static void wrapped(Page *page, const char *before, Str text, const char *after)
{
    buf_put(&page->report.text, before);
    escape_xml(&page->report.text, text);
    buf_put(&page->report.text, after);
}

static void heading(Page *page, size_t level, const char *text)
{
    page->report.level = level;
    report_heading(&page->report, "%s", text);
}

#define bullet(page, ...) report_finding(&(page)->report, (Topic){.name = ""}, 0, __VA_ARGS__)

static size_t section_of(const Item *item)
{
    size_t i = 0;
    while (i < BROKEN && !str_is(item->cell[ITEM_KIND], sections[i].kind))
        i++;
    return i;
}

/* Totals, answers and checks come first; then those behind the top findings; then the newest. */
static int by_rank(const void *a, const void *b)
{
    const Item *x = *(Item *const *)a, *y = *(Item *const *)b;
    const bool x_one = x->role == ROLE_INPUT || x->role == ROLE_PAIR,
               y_one = y->role == ROLE_INPUT || y->role == ROLE_PAIR;
    const int age = str_compare_natural(y->cell[ITEM_TIME], x->cell[ITEM_TIME]);
    return x_one != y_one       ? x_one - y_one
           : x->rank != y->rank ? (x->rank > y->rank) - (x->rank < y->rank)
           : age                ? age
                                : (x > y) - (x < y);
}

/* Counts the inputs, and picks the items that are shown in full. */
static void choose(Page *page, size_t most)
{
    const Manifest *manifest = page->manifest;
    Groups turns = {.size = sizeof(size_t)};
    for (size_t i = 0; i < manifest->finding_count; i++) {
        Finding *finding = &manifest->findings[i];
        Item *item = finding->item;
        finding->order = (*(size_t *)groups_at(&turns, finding->topic))++;
        if (item->rank == SIZE_MAX && (finding->order < LEADING || item->role == ROLE_PAIR))
            item->rank = i;
        if (!item->headline.n)
            item->headline = finding->text;
        if (!str_contains(buf_str(&item->topics), finding->topic.p))
            buf_printf(&item->topics, " %s", finding->topic.p);
    }
    groups_free(&turns);
    page->ranked = allocate_lasting(manifest->item_count + 1, sizeof(Item *));
    for (size_t i = 0; i < manifest->item_count; i++)
        page->ranked[i] = &manifest->items[i];
    qsort(page->ranked, manifest->item_count, sizeof(Item *), by_rank);
    size_t singles[SECTIONS] = {0};
    for (size_t i = 0; i < manifest->item_count; i++) {
        Item *item = page->ranked[i];
        const size_t section = section_of(item);
        const bool input = item->role == ROLE_INPUT, copy = item->cell[ITEM_ORIGINAL].n;
        page->inputs[section] += input;
        page->copies += input && copy;
        item->shown = item->role != ROLE_OLD && item->cell[ITEM_TABLE].n && !copy &&
                      ((!input && item->role != ROLE_PAIR) || singles[section]++ < most);
        page->shown[section] += item->shown;
    }
}

/* Appends a count such as "2 profiles" for each kind of input, with `between` between them. */
static void add_counts(const Page *page, Buf *out, const char *between)
{
    const size_t start = out->n;
    for (size_t i = 0; i < SECTIONS; i++)
        if (page->inputs[i])
            buf_printf(out, "%s%zu %s", out->n > start ? between : "", page->inputs[i],
                       page->inputs[i] == 1 ? sections[i].one : sections[i].many);
    if (page->copies)
        buf_printf(out, "%s%zu %s counted once", between, page->copies,
                   page->copies == 1 ? "copy" : "copies");
    buf_put(out, out->n > start ? "" : "no files");
}

static void print_header(Page *page, const char *title)
{
    Buf *out = &page->report.text, counts = {0};
    if (page->html) {
        out->n = str_find(buf_str(out), "</style>");
        buf_add(out, (Str){(const char *)style_sheet, sizeof style_sheet});
    }
    markup(page, "</style>\n<link rel=\"icon\" href=\"data:,\">\n</head>\n<body>\n<header>\n");
    heading(page, 1, title);
    add_counts(page, &counts, page->html ? "</li><li>" : ", ");
    if (!page->html)
        report_paragraph(&page->report, "%s.", buf_text(&counts));
    markup(page, "<ul><li>%s</li></ul>\n</header>\n<nav><a href=\"#findings\">Findings</a>\n",
           buf_text(&counts));
    for (size_t i = 0; i < SECTIONS; i++)
        if (page->shown[i] && sections[i].heading)
            markup(page, "<a href=\"#%s\">%s</a>\n", sections[i].kind, sections[i].heading);
    markup(page, "<a href=\"#inputs\">Inputs</a></nav>\n<main>\n");
    buf_free(&counts);
}

/* A name leads to its item on the page, or else to its summary, or else to its row. */
static void print_name(Page *page, const Item *item)
{
    const Str name = item->cell[ITEM_NAME];
    const Str elsewhere = item->cell[item->role == ROLE_INPUT ? ITEM_SUMMARY
                                     : item->role == ROLE_OLD ? ITEM_INPUT
                                                              : ITEM_TABLE];
    if (item->shown || (item->role == ROLE_INPUT && !elsewhere.n)) {
        wrapped(page, item->shown ? "<a href=\"#" : "<a href=\"#row-", item->cell[ITEM_ID], "\">");
        wrapped(page, "", name, "</a>");
    } else if (elsewhere.n) {
        add_link(&page->report.text, (Link){name, elsewhere}, STYLE_HTML);
    } else {
        escape_xml(&page->report.text, name);
    }
}

static void print_finding(Page *page, const Finding *finding)
{
    const Str name = finding->item->cell[ITEM_NAME], rest = str_from(finding->text, name.n);
    const bool named = str_starts(finding->text, name.p) && str_starts(rest, ":"); /* a message */
    if (!page->html) {
        bullet(page, named ? "%s" : "%s (%s)", finding->text.p, name.p);
        return;
    }
    wrapped(page, "<p>", named ? STR("") : finding->text, named ? "" : " <cite>");
    print_name(page, finding->item);
    wrapped(page, named ? "" : "</cite>", named ? rest : STR(""), "</p>\n");
}

/* The worse a topic's tone, the more inputs are named before the fold: one, two or three. */
static void print_topic(Page *page, const Finding *first)
{
    const Finding *end = page->manifest->findings + page->manifest->finding_count;
    size_t count = 0, open = 0, printed = 0;
    for (const Finding *finding = first; finding < end; finding++)
        if (str_equal(finding->topic, first->topic) && count++ == open && open < LEADING)
            open += finding->item == first->item ||
                    (open <= finding->tone && !str_equal(finding->text, first->text));
    const size_t most = page->html ? MOST_FINDINGS : first->tone ? MOST_WARNINGS : open;
    markup(page, "<div class=\"topic %s\">", tone_names[first->tone]);
    heading(page, 3, first->topic.p);
    markup(page, "<div>\n");
    for (const Finding *finding = first; finding < end; finding++) {
        if (!str_equal(finding->topic, first->topic) || printed == most)
            continue;
        if (printed++ == open)
            markup(page, "<details><summary>%zu more</summary>\n", count - open);
        print_finding(page, finding);
    }
    if (count > printed && page->html)
        markup(page, "<p>And %zu more: see <a href=\"#inputs\">Inputs</a>.</p>\n", count - printed);
    else if (count > printed)
        bullet(page, "And %zu more, in index.html.", count - printed);
    markup(page, "%s</div></div>\n", count > open ? "</details>" : "");
}

static void print_findings(Page *page)
{
    const Manifest *manifest = page->manifest;
    markup(page, "<section id=\"findings\">\n");
    heading(page, 2, "Findings");
    size_t known = 0;
    for (size_t i = 0; i < SECTIONS; i++)
        known += page->shown[i];
    if (!manifest->finding_count)
        report_paragraph(&page->report, known ? "Nothing stands out."
                                              : "This folder holds no file that the tools know.");
    for (size_t i = 0; i < manifest->finding_count; i++)
        if (manifest->findings[i].order == 0)
            print_topic(page, &manifest->findings[i]);
    markup(page, "</section>\n");
}

static void print_item(Page *page, const Item *item, bool open)
{
    const Str *cell = item->cell;
    if (page->html) {
        wrapped(page, "<details class=\"item\" id=\"", cell[ITEM_ID], open ? "\" open>" : "\">");
        wrapped(page, "<summary>", cell[ITEM_NAME], "");
        wrapped(page, " <span>", cell[ITEM_FORMAT], "</span></summary>\n");
    } else {
        heading(page, 3, cell[ITEM_NAME].p);
    }
    /* A CP2K log leads with its timers, and a trace with its timeline. */
    const bool view_leads = cell[ITEM_VIEW].n && str_is(cell[ITEM_KIND], "dbcsr");
    page->report.level = 4;
    show_part(&page->report, cell[view_leads ? ITEM_VIEW : ITEM_CHART]);
    show_part(&page->report, cell[ITEM_OUTLINE]);
    show_part(&page->report, cell[view_leads ? ITEM_CHART : ITEM_VIEW]);
    show_part(&page->report, cell[ITEM_VERBATIM]);
    if (item->warning.n)
        report_paragraph(&page->report, "Note: %s", item->warning.p);
    const Link links[] = {{STR("chart (SVG)"), cell[ITEM_CHART]},
                          {STR("table (CSV)"), cell[ITEM_TABLE]}};
    report_links(&page->report, links, COUNT_OF(links));
    markup(page, "</details>\n");
}

static void print_section(Page *page, size_t section)
{
    markup(page, "<section id=\"%s\">\n", sections[section].kind);
    heading(page, 2, sections[section].heading);
    size_t inputs = 0, pairs = 0;
    for (size_t i = 0; i < page->manifest->item_count; i++) {
        const Item *item = page->ranked[i];
        if (item->shown && section_of(item) == section)
            print_item(page, item,
                       item->role == ROLE_INPUT  ? inputs++ < LEADING
                       : item->role == ROLE_PAIR ? pairs++ < LEADING
                                                 : item->role != ROLE_TOTAL);
    }
    if (inputs < page->inputs[section])
        report_paragraph(&page->report, "Inputs lists %zu more, with summaries, charts and tables.",
                         page->inputs[section] - inputs);
    markup(page, "</section>\n");
}

static void print_input(Page *page, const Item *item, const Section *section)
{
    const Str *cell = item->cell;
    if (!page->html) {
        bullet(page, "%s: %s%s%s%s%s", cell[ITEM_NAME].p, section->label,
               cell[ITEM_FORMAT].n ? ", " : "", cell[ITEM_FORMAT].p, item->error.n ? ". " : "",
               item->error.n ? item->error.p : "");
        return;
    }
    /* The filter also knows the words that the page uses for this input. */
    wrapped(page, "<tr id=\"row-", cell[ITEM_ID], item->error.n ? "\" class=\"bad\"" : "\"");
    markup(page, " data-words=\"%s %s", section->many, section->heading ? section->heading : "");
    wrapped(page, "", buf_str(&item->topics), "\">");
    wrapped(page, "<td>", cell[ITEM_NAME], "</td> ");
    markup(page, "<td>%s</td> ", section->label);
    wrapped(page, "<td>", cell[ITEM_FORMAT], "</td> ");
    wrapped(page, "<td>",
            item->headline.n                     ? item->headline
            : str_is(cell[ITEM_KIND], "unknown") ? STR("Empty, packed, or of no known format.")
                                                 : item->warning,
            "</td> <td>");
    const Link links[] = {{STR("summary"), cell[ITEM_SUMMARY]},
                          {STR("chart"), cell[ITEM_CHART]},
                          {STR("table"), cell[ITEM_TABLE]},
                          {STR("input"), cell[ITEM_INPUT]}};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (links[i].path.n)
            add_link(&page->report.text, links[i], STYLE_HTML);
    markup(page, "</td></tr>\n");
}

static void print_inputs(Page *page)
{
    markup(page, "<section id=\"inputs\">\n");
    heading(page, 2, "Inputs");
    markup(page,
           "<input id=\"filter\" type=\"search\" aria-label=\"Filter the inputs\" "
           "placeholder=\"Filter by name, kind or finding\"> <output id=\"matches\"></output>\n"
           "<div class=\"table\"><table><thead><tr><th>input</th><th>kind</th><th>format</th>"
           "<th>first finding</th><th>files</th></tr></thead><tbody>\n");
    for (size_t turn = 0; turn < SECTIONS; turn++) {
        const size_t section = (BROKEN + turn) % SECTIONS;
        for (size_t i = 0; i < page->manifest->item_count; i++) {
            const Item *item = &page->manifest->items[i];
            if (item->role == ROLE_INPUT && section_of(item) == section)
                print_input(page, item, &sections[section]);
        }
    }
    markup(page, "</tbody></table></div>\n</section>\n<script>\n%.*s</script>\n",
           (int)sizeof script, (const char *)script);
}

static void print_page(Page *page, Output *output, Style style)
{
    const char *title = framing.title ? framing.title : "Performance report";
    page->report = report_start(output, style, title);
    page->html = style == STYLE_HTML;
    print_header(page, title);
    print_findings(page);
    for (size_t i = 0; i < SECTIONS; i++)
        if (page->shown[i] && sections[i].heading)
            print_section(page, i);
    print_inputs(page);
    report_finish(&page->report);
}

/* Prints the count of the inputs. Errors and failed checks become messages, and the status. */
static void print_verdict(const Page *page, Output *output)
{
    for (size_t i = 0; i < page->manifest->finding_count; i++) {
        const Finding *finding = &page->manifest->findings[i];
        const Item *item = finding->item;
        if (item->error.n && str_equal(finding->text, item->error)) {
            fail("%s", finding->text.p);
        } else if (item->failed_check && finding->tone == TONE_BAD) {
            warn_at(item->cell[ITEM_NAME].p, 0, "%s", finding->text.p);
            note_failed_check();
        }
    }
    Buf counts = {0};
    add_counts(page, &counts, ", ");
    output_write(output, buf_str(&counts));
    buf_free(&counts);
}

static void print_shown(const Manifest *manifest, Output *output)
{
    for (size_t i = 0; i < manifest->item_count; i++) {
        if (manifest->items[i].shown && manifest->items[i].role == ROLE_INPUT) {
            output_write(output, manifest->items[i].cell[ITEM_ID]);
            output_write(output, STR("\n"));
        }
    }
}

/* A page of the files as they come, for `make history`. */
static void join_parts(const Request *request, Output *output)
{
    Report report = start_report(request, output);
    for (size_t i = 0; i < request->common.file_count; i++)
        if (access(request->common.files[i], F_OK) == 0)
            show_part(&report, str_of(request->common.files[i]));
    report_finish(&report);
}

void page_run(const Request *request, const char *job)
{
    enum { JOB_REPORT, JOB_VERDICT, JOB_SHOWN, JOB_COPIES, JOB_JOIN };
    const size_t choice = option_choice("page", job, "report|verdict|shown|copies|join");
    const Common *common = &request->common;
    if (choice != JOB_JOIN && common->file_count != 1)
        die("--page %s takes one manifest", job);
    Output *output = output_open(common->output);
    if (choice == JOB_JOIN) {
        join_parts(request, output);
    } else if (choice == JOB_COPIES) {
        print_copies(manifest_read(common->files[0]), output);
    } else {
        Page page = {.manifest = manifest_read(common->files[0])};
        manifest_gather_findings(page.manifest);
        choose(&page, common->top < 0 ? SHOWN_INPUTS : (size_t)common->top);
        if (choice == JOB_REPORT)
            print_page(&page, output, style_of(common->format));
        else if (choice == JOB_VERDICT)
            print_verdict(&page, output);
        else
            print_shown(page.manifest, output);
    }
    output_close(output);
}
