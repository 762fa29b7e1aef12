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
    const char *const *paths;
    const char *(*name_of)(Input *input, const void *formats);
    const void *formats;
    Output *output;
} Detection;

static void *detect_file(void *job, size_t index)
{
    const Detection *detection = job;
    const char *path = detection->paths[index];
    Input input;
    const char *name =
        input_open(&input, path) ? detection->name_of(&input, detection->formats) : NULL;
    input_close(&input);
    Buf *line = allocate(1, sizeof *line);
    if (!name)
        return line;
    buf_printf(line, "%s\t", name);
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

void detect_files(const Common *common, const char *(*name_of)(Input *input, const void *formats),
                  const void *formats)
{
    Detection detection = {common->files, name_of, formats, output_open(common->output)};
    each_in_order(common->file_count, detect_file, print_detected, &detection);
    output_close(detection.output);
}

static const char *name_in_table(Input *input, const void *formats)
{
    const Format *format = formats_recognise(formats, input);
    return format && format->recognise ? format->name : NULL;
}

void formats_detect(const Formats *formats, const Common *common)
{
    detect_files(common, name_in_table, formats);
}
