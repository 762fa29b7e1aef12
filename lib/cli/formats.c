#include "lib/cli/formats.h"

#include "lib/base/escape.h"
#include "lib/csv/table.h"
#include "lib/io/output.h"

const Format *formats_recognise(const Formats *formats, Input *input)
{
    for (size_t i = 0; i < formats->count && !input->failed; i++)
        if (!formats->each[i]->recognise || formats->each[i]->recognise(input))
            return formats->each[i];
    return NULL;
}

static bool is_empty(const Input *input)
{
    return input_ends_in_head(input) && !str_trim(input_head(input)).n;
}

/* The first line that has columns, if the next line has as many. */
static bool find_table(Str text, Header *header)
{
    enum { LINES_TRIED = 50 };
    uint32_t starts[CSV_STARTS];
    for (size_t i = 0; text.n && i < LINES_TRIED; i++) {
        const Str line = str_line(&text);
        const char separator = separators_in(line).each[0];
        if (!separator)
            continue;
        const size_t cells = csv_split(line, separator, starts).cells;
        if (csv_split(text, separator, starts).cells == cells &&
            header_parse(header, line, separator))
            return true;
    }
    return false;
}

static void describe_table(Buf *look, Header *header)
{
    enum { COLUMNS_NAMED = 4, NAME_WIDTH = 20 };
    buf_put(look, "a table of ");
    for (size_t i = 0; i < header->names.count && i <= COLUMNS_NAMED; i++) {
        const Str title = i < COLUMNS_NAMED ? text_fit(header->titles[i], NAME_WIDTH) : STR("...");
        buf_printf(look, "%s%.*s", i ? ", " : "", STR_ARG(title));
    }
    header_free(header);
}

bool fail_unknown_format(const Input *input, const char *lacks)
{
    if (is_empty(input))
        return fail_as(REASON_EMPTY, input->name, 0, "is empty");
    const Str head = str_trim(input_head(input));
    const Str inside = str_trim(str_from(head, 1));
    const char *kind =
        str_starts(head, "PERFILE2")   ? "a recording of perf, which make profile DATA=FILE reads"
        : str_starts(head, "SQLite f") ? "a database (see \"Databases\" in docs/traces.md)"
        : memchr(head.p, 0, head.n)    ? "binary data"
        : str_starts(head, "<")        ? "XML or HTML"
        : str_starts(head, "{") || (str_starts(head, "[") && str_starts(inside, "{")) ? "JSON"
                                                                                      : NULL;
    Str rest = head;
    if (!kind && !within_column_limit(input->name, 0, str_line(&rest)))
        return false;
    Buf look = {0};
    Header header;
    if (!kind && find_table(head, &header))
        describe_table(&look, &header);
    else
        buf_put(&look, kind ? kind : "text");
    fail_as(REASON_UNKNOWN, input->name, 0, "unknown format: it looks like %s, and has no %s",
            buf_text(&look), lacks);
    buf_free(&look);
    return false;
}

bool formats_read(const Formats *formats, Input *input, void *job)
{
    if (is_empty(input))
        return fail_unknown_format(input, formats->lacks);
    const Format *format = formats_recognise(formats, input);
    if (input->failed)
        return false;
    return format ? format->read(input, job) && !input->failed
                  : fail_unknown_format(input, formats->lacks);
}

bool formats_read_path(const Formats *formats, const char *path, void *job)
{
    Input input;
    const bool ok = input_open(&input, path) && formats_read(formats, &input, job);
    input_close(&input);
    return ok;
}

typedef struct {
    const Common *common;
    Detect *detect;
    const void *context;
    Output *output;
} Detection;

static void *detect_file(void *job, size_t index)
{
    const Detection *detection = job;
    const char *path = detection->common->files[index];
    Input input;
    const bool opened = input_open(&input, path);
    Detected found = opened ? detection->detect(&input, detection->context) : (Detected){0};
    if (detection->common->kinds && !found.format && (!opened || input.failed) && !input.foreign)
        found = (Detected){"-", "broken"};
    input_close(&input);
    Buf *line = allocate(1, sizeof *line);
    if (!found.format)
        return line;
    if (detection->common->kinds)
        buf_printf(line, "%s\t", found.kind ? found.kind : "other");
    buf_printf(line, "%s\t", found.format);
    for (const char *c = path; *c; c++) {
        if (*c == '\\' || *c == '\t' || *c == '\n')
            buf_char(line, '\\');
        buf_char(line, (char)(*c == '\t' ? 't' : *c == '\n' ? 'n' : *c));
    }
    buf_char(line, '\n');
    return line;
}

static void print_detected(void *job, void *line)
{
    output_write(((const Detection *)job)->output, buf_str(line));
    buf_free(line);
    free(line);
}

void detect_files(const Common *common, Detect *detect, const void *context)
{
    Detection detection = {common, detect, context, output_open(common->output)};
    each_in_order(common->file_count, detect_file, print_detected, &detection);
    output_close(detection.output);
}

typedef struct {
    const Formats *formats;
    const char *kind;
} FormatsOfKind;

static Detected detect_in_table(Input *input, const void *context)
{
    const FormatsOfKind *table = context;
    const Format *format = formats_recognise(table->formats, input);
    if (!format || !format->recognise)
        return (Detected){0};
    return (Detected){format->name, strcmp(format->name, "table") == 0 ? NULL : table->kind};
}

void formats_detect(const Formats *formats, const char *kind, const Common *common)
{
    detect_files(common, detect_in_table, &(FormatsOfKind){formats, kind});
}
