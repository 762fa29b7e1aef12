#include "lib/formats.h"

#include "lib/blocks.h"
#include "lib/output.h"

const Format *formats_recognise(const Formats *formats, Input *input)
{
    for (size_t i = 0; i < formats->count && !input->failed; i++)
        if (!formats->each[i]->recognise || formats->each[i]->recognise(input))
            return formats->each[i];
    return NULL;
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
    Buf advice = {0};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(others[i].tool, tool_name) != 0)
            buf_printf(&advice, "; %s", others[i].advice);
    fail_at(input->name, 0, "unknown format: %s reads %s%s", tool_name, description,
            buf_text(&advice));
    buf_free(&advice);
    return false;
}

bool formats_read(const Formats *formats, Input *input, void *job)
{
    if (input_ends_in_head(input) && !str_trim(input_head(input)).n)
        return fail_at(input->name, 0, "is empty");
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

static void detect(const Formats *formats, const char *path, Buf *line)
{
    Input input;
    const Format *format = input_open(&input, path) ? formats_recognise(formats, &input) : NULL;
    input_close(&input);
    if (!format || !format->recognise)
        return;
    buf_printf(line, "%s\t", format->name);
    for (const char *c = path; *c; c++) {
        if (*c == '\\' || *c == '\t' || *c == '\n')
            buf_char(line, '\\');
        buf_char(line, (char)(*c == '\t' ? 't' : *c == '\n' ? 'n' : *c));
    }
    buf_char(line, '\n');
}

void formats_detect(const Formats *formats, const Common *common)
{
    Output *output = output_open(common->output);
#pragma omp parallel for ordered schedule(dynamic) \
    num_threads((int)thread_count()) if (common->file_count > 16)
    for (size_t i = 0; i < common->file_count; i++) {
        Buf line = {0}, messages = {0};
        messages_hold(&messages);
        detect(formats, common->files[i], &line);
        messages_hold(NULL);
#pragma omp ordered
        {
            messages_release(&messages);
            output_write(output, buf_str(&line));
        }
        buf_free(&line);
        buf_free(&messages);
    }
    output_close(output);
}
