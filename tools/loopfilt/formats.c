#include "lib/cli/formats.h"
#include "lib/csv/table.h"
#include "tools/loopfilt/formats/maqao.h"
#include "tools/loopfilt/stream.h"

/* The first that recognises an input reads it. */
static const ProfileFormat *const formats[] = {
    &perf_samples,   //
    &maqao_html,     //
    &perf_report,    //
    &gprof_flat,     //
    &maqao_lprof,    //
    &maqao_expert,   //
    &maqao_index,    //
    &advisor_survey, //
    &vtune_hotspots, //
    &own_loops,      //
};

enum { JOB_LOG_LIMIT = 64 << 20 }; /* bytes that may stand above a profile */

const ProfileFormat *format_of_header(const Header *header)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->is_header && formats[i]->is_header(header))
            return formats[i];
    return NULL;
}

static bool is_header(const Header *candidate, const Header *current)
{
    (void)current;
    return format_of_header(candidate) != NULL;
}

static bool bind(void *stream, Header *header)
{
    return stream_bind(stream, format_of_header(header), header);
}

static bool is_furniture(void *stream, const Header *header, Str line)
{
    (void)stream;
    const ProfileFormat *format = ((const BoundTable *)header->binding)->format;
    return format->is_furniture && format->is_furniture(header, line);
}

/* One reader serves all delimited formats, since tables of several may be joined with cat. */
static const TableReader delimited = {.is_header = is_header,
                                      .bind = bind,
                                      .binding_size = sizeof(BoundTable),
                                      .rows = stream_convert,
                                      .commit = stream_commit,
                                      .is_furniture = is_furniture,
                                      .parts_apart = true};

static const ProfileFormat *format_of_text(Str text)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognise && formats[i]->recognise(text))
            return formats[i];
    return NULL;
}

static const ProfileFormat *format_of(Input *input, bool *is_delimited)
{
    const ProfileFormat *format = format_of_text(input_head(input));
    Header header;
    *is_delimited = !format && table_peek(input, is_header, &header);
    if (*is_delimited) {
        format = format_of_header(&header);
        header_free(&header);
    }
    while (!format && !input_ends_in_head(input) && input_head(input).n < JOB_LOG_LIMIT)
        format = format_of_text(input_peek(input, 4 * input_head(input).n));
    return format;
}

static Detected detect(Input *input, const void *unused)
{
    (void)unused;
    bool is_delimited;
    const ProfileFormat *format = format_of(input, &is_delimited);
    return (Detected){format ? format->name : NULL, "loops"};
}

void profiles_detect(const Common *common)
{
    detect_files(common, detect, NULL);
}

bool loops_read(Input *input, Stream *stream)
{
    bool is_delimited;
    const ProfileFormat *format = format_of(input, &is_delimited);
    if (input->failed)
        return false;
    if (format)
        return (is_delimited ? table_read(input, &delimited, stream)
                             : format->read(input, stream)) &&
               !input->failed;
    const char *other = maqao_other_file(str_head(input_head(input), INPUT_BLOCK));
    return other
               ? fail_no_loop_table(input->name, other)
               : fail_unknown_format(input, "profiler's columns: for a benchmark log, use csvnorm");
}

bool loops_read_path(Stream *stream, const char *path)
{
    Input input;
    const bool ok = input_open(&input, path) && loops_read(&input, stream);
    input_close(&input);
    if (!ok)
        stream_discard(stream);
    return ok;
}
