/* flopsum: totals, checks and compares. */
#include "tools/flopsum/page/page.h"

static const char about[] =
    "Total, check and compare loops, benchmark results, DBCSR counters, CP2K logs or\n"
    "events, and print a report. It also merges its own CSV summaries.";

static const char examples[] =
    "  loopfilt --min-cov 1 loops.txt | flopsum\n"
    "  csvnorm new.log | flopsum --baseline old.csv.gz\n"
    "  flopsum cp2k.out\n"
    "  flopsum --by m,n,k --format csv cp2k.out | kbench --replay | flopsum\n";

/* A subject's option, and whether it was given. */
typedef struct {
    const Subject *subject;
    const Option *option;
    bool given;
} OwnOption;

static void set_own(const Option *option, const char *value)
{
    OwnOption *own = option->target;
    own->given = true;
    own->option->set(own->option, value);
}

static void set_threshold(const Option *option, const char *value)
{
    Request *request = option->target;
    set_number(&(Option){.name = option->name, .target = &request->threshold_pct}, value);
    request->threshold_given = true;
    if (request->threshold_pct < 0)
        die("--threshold cannot be negative");
}

/* Returns the subjects' options, ended by an empty one. The caller frees them. */
static OwnOption *read_request(Request *request, int argc, char **argv)
{
    const Option general[] = {
        {"by", 0, "COL,...", set_text, &request->by, "group by these columns"},
        {"total", 0, NULL, set_flag, &request->total, "print the total alone"},
        {"scaling", 0, "COL", set_text, &request->scaling,
         "speed-up and efficiency as this column grows"},
        {"findings", 0, NULL, set_flag, &request->findings,
         "print the report's findings as a table"},
        {"baseline", 0, "OLD", set_list, &request->baseline,
         "compare with this older input; repeatable"},
        {"threshold", 0, "PCT", set_threshold, request,
         "the least change that counts as slower (5)"},
        {"title", 0, "TEXT", set_text, &framing.title, "the report's heading"},
        {"link", 0, "TEXT=PATH", set_list, &framing.links, "a link below it; repeatable"},
        {"outline", 0, "FILE", set_text, &framing.outline,
         "also save the report as data, for --page"},
        {"page", 0, "JOB", set_text, &framing.page,
         "for the pipelines: report, verdict, shown, copies or join"},
    };
    size_t count = COUNT_OF(general);
    for (size_t i = 0; i < SUBJECTS; i++)
        count += subjects[i]->option_count;
    Option *options = memcpy(allocate(count, sizeof *options), general, sizeof general);
    OwnOption *owns = allocate(count, sizeof *owns), *own = owns;
    Option *option = options + COUNT_OF(general);
    Buf formats = {0};
    buf_put(&formats, "text|" TABLE_FORMATS);
    for (size_t i = 0; i < SUBJECTS; i++) {
        for (size_t j = 0; j < subjects[i]->option_count; j++, own++, option++) {
            *own = (OwnOption){subjects[i], &subjects[i]->options[j], false};
            *option = *own->option;
            option->set = set_own;
            option->target = own;
        }
        if (subjects[i]->own_format)
            buf_printf(&formats, "|%s", subjects[i]->own_format);
    }
    const Command command = {"flopsum", about, examples, buf_text(&formats),
                             TAKES_ALL, false, options,  count};
    options_parse(&command, argc, argv, &request->common);
    request->shaping = request->common;
    request->shaping.where = (Where){0};
    if (request->by && request->total)
        die("--by and --total exclude each other");
    if (request->scaling && request->baseline.count)
        die("--scaling and --baseline exclude each other");
    buf_free(&formats);
    free(options);
    return owns;
}

static bool options_apply(const Request *request, const OwnOption *own, const Subject *subject)
{
    if (request->scaling && !subject->scales)
        return fail("--scaling is for results, profiles and CP2K logs, but the input holds %s",
                    subject->name);
    for (; own->option; own++)
        if (own->given && own->subject != subject)
            return fail("--%s is for %s, but the input holds %s", own->option->name,
                        own->subject->name, subject->name);
    for (size_t i = 0; i < SUBJECTS; i++) {
        const char *format = subjects[i]->own_format;
        if (subjects[i] != subject && format && format_is(&request->common, format))
            return fail("--format %s is for %s, but the input holds %s", format, subjects[i]->name,
                        subject->name);
    }
    return true;
}

static void summarise(Request *request, const OwnOption *own_options)
{
    const Common *common = &request->common;
    const TextList old = request->baseline;
    Output *output = output_open(common->output);
    Gathering gathering = {.request = request};
    Tally *tally = gather_files(&gathering, common->files, common->file_count);
    const Subject *subject = gathering.subject;
    if (tally) {
        Tally *baseline = gather_files(&gathering, old.each, old.count);
        if ((baseline || !old.count) && options_apply(request, own_options, subject))
            gathering_answer(&gathering, tally, baseline, output);
        tally_free(&gathering, baseline);
        tally_free(&gathering, tally);
    }
    gathering_free(&gathering);
    output_close(output);
}

int main(int argc, char **argv)
{
    Request request = {.threshold_pct = 5};
    OwnOption *own_options = read_request(&request, argc, argv);
    if (request.common.detect)
        gather_detect(&request.common);
    else if (framing.page)
        page_run(&request, framing.page);
    else
        summarise(&request, own_options);
    free(own_options);
    free(request.baseline.each);
    common_free(&request.common);
    return exit_status();
}
