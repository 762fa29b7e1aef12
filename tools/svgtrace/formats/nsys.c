/* The trace reports of nsys stats: cuda_gpu_trace, cuda_api_trace and nvtx_pushpop_trace. */
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/syntax/delimited.h"
#include "tools/svgtrace/syntax/times.h"

/* The column titled as "Start (ns)" is. */
static TimeColumn time_column(const Header *header, const char *word)
{
    for (size_t i = 0; i < header->names.count; i++) {
        Str title = header->titles[i];
        if (str_is_fold(str_trim(str_cut(&title, '(')), word) && title.n)
            return (TimeColumn){(int)i, unit_places(str_trim(str_cut(&title, ')')))};
    }
    return (TimeColumn){NO_COLUMN, 0};
}

static bool is_header(const Header *header, const Header *current)
{
    (void)current;
    return has_column(header, "name") && has_column(header, "strm tid") &&
           time_column(header, "start").column != NO_COLUMN &&
           time_column(header, "duration").column != NO_COLUMN;
}

static EventColumns columns_of(const Header *header)
{
    const bool on_gpu = has_column(header, "strm");
    return (EventColumns){
        any_column(header, "name"),
        NO_COLUMN,
        {time_column(header, "start"), time_column(header, "end"), time_column(header, "duration")},
        {{on_gpu ? "" : "Process ", any_column(header, on_gpu ? "device" : "pid")},
         {on_gpu ? " stream " : " thread ", any_column(header, on_gpu ? "strm" : "tid")}}};
}

/* Captured output has these between two reports. */
static bool is_furniture(void *job, const Header *header, Str line)
{
    (void)job, (void)header;
    return str_starts(line, "Processing [") || str_starts(line, "NOTICE:") ||
           str_starts(line, "SKIPPED:") || str_starts(line, "** ");
}

static bool recognise(Input *input)
{
    return table_recognise(input, is_header);
}

static bool read_trace(Input *input, void *job)
{
    static const Dialect dialect = {
        .is_header = is_header, .columns_of = columns_of, .is_furniture = is_furniture};
    return delimited_read(input, &dialect, job);
}

const Format nsys_format = {"nsys", recognise, read_trace};
