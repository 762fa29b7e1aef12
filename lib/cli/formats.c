#include "lib/cli/formats.h"

#include "lib/io/blocks.h"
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

bool fail_unknown_format(const Input *input, const char *description)
{
    static const struct {
        const char *tool, *advice;
    } others[] = {
        {"loopfilt", "for a profile, loopfilt FILE | flopsum"},
        {"csvnorm", "for a benchmark log, csvnorm FILE | flopsum"},
        {"flopsum", "for a CP2K log, flopsum FILE"},
        {"svgtrace", "for a trace, svgtrace FILE"},
    };
    if (is_empty(input))
        return fail_as(REASON_EMPTY, input->name, 0, "is empty");
    Buf advice = {0};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(others[i].tool, tool_name) != 0)
            buf_printf(&advice, "; %s", others[i].advice);
    fail_as(REASON_UNKNOWN, input->name, 0, "unknown format: %s reads %s%s", tool_name, description,
            buf_text(&advice));
    buf_free(&advice);
    return false;
}

bool formats_read(const Formats *formats, Input *input, void *job)
{
    if (is_empty(input))
        return fail_unknown_format(input, formats->description);
    const Format *format = formats_recognise(formats, input);
    if (input->failed)
        return false;
    return format ? format->read(input, job) && !input->failed
                  : fail_unknown_format(input, formats->description);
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
    if (detection->common->kinds && !found.format && (!opened || input.failed))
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
