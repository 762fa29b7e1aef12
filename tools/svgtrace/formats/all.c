#include "tools/svgtrace/formats/all.h"

/* Files from the same profilers that hold no timeline, by two words that they contain. */
static const struct {
    const char *word, *other_word, *advice;
} near_misses[] = {
    {"KernelName", "gpu-id", "this rocprof run has no time stamps: run it with --timestamp on"},
    {"Counter_Name", "Counter_Value",
     "this is rocprofv3's table of counters: give the kernel trace, from --kernel-trace"},
    {"ResourceId", "Nature", "this StarVZ table has no Depth: give the one of worker states"},
    {"TotalDurationNs", "Calls",
     "this is rocprof's summary, which has no timeline: give the kernel trace or results.csv"},
    {"Time(%)", "Calls",
     "this is nvprof's summary, which has no timeline: run nvprof --print-gpu-trace --csv"},
    {"Time (%)", "Total Time",
     "this is an nsys summary, which has no timeline: run nsys stats --report cuda_gpu_trace "
     "--format csv"},
    {"%EventDef", "%EndEventDef", "this is a raw Paje trace: convert it with pj_dump FILE"},
    {"SQLite format 3", "",
     "this is a database: for those of nsys and rocprofv3, \"Databases\" in docs/traces.md has a "
     "line of sqlite3 that lists the events"},
};

/* As people first write an events table: with no unit, or with no lane. */
static bool is_nearly_events(const Header *header, const Header *current)
{
    (void)current;
    return names_any(header->names, "start start_s start_ms start_us start_ns") != NO_COLUMN &&
           names_any(header->names, "lane name") != NO_COLUMN;
}

static bool explain(Input *input, void *job)
{
    const Str head = str_trim(input_head(input));
    if (str_starts(head, "{"))
        return chrome_format.read(input, job);
    for (size_t i = 0; i < COUNT_OF(near_misses); i++)
        if (str_contains(head, near_misses[i].word) &&
            str_contains(head, near_misses[i].other_word))
            return fail_as(REASON_UNKNOWN, input->name, 0, "%s", near_misses[i].advice);
    if (table_recognise(input, is_nearly_events))
        return fail_as(REASON_UNKNOWN, input->name, 0,
                       "an events table needs the columns lane, start_ns, and end_ns or dur_ns; "
                       "s, ms or us may stand for ns");
    return fail_unknown_format(input, svgtrace_formats.lacks);
}

static const Format unknown_format = {"unknown", NULL, explain};

#define ADDRESS(format) &(format),
static const Format *const formats[] = {EACH_FORMAT(ADDRESS) & unknown_format};

const Formats svgtrace_formats = {formats, COUNT_OF(formats),
                                  "trace: pipe a log through csvnorm, a profile through loopfilt"};

static bool is_header_alone(const char *source, Str line, HeaderTest *is_header)
{
    Input alone;
    const bool found =
        input_open_memory(&alone, source, line) && table_recognise(&alone, is_header);
    input_close(&alone);
    return found;
}

static bool is_known(const char *source, Str text)
{
    Input input;
    const bool known = input_open_memory(&input, source, text) &&
                       formats_recognise(&svgtrace_formats, &input) != &unknown_format;
    input_close(&input);
    return known;
}

bool is_first_table(const Input *input, HeaderTest *is_header)
{
    const Str head = input_head(input);
    uint64_t line = 1;
    for (Str rest = head; rest.n; line++) {
        const Str above = str_head(head, head.n - rest.n);
        if (is_header_alone(input->name, str_line(&rest), is_header))
            return !str_trim(above).n || !is_known(input->name, above) ||
                   fail_at(input->name, line,
                           "a table of another format starts here: give each as a file of its own");
    }
    return true;
}
