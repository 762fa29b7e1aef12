/* loopfilt: reads profilers' loop tables, and selects and ranks their loops. */
#include "tools/loopfilt/stream.h"

#include <sys/stat.h>
#include <unistd.h>

static Selection selection = SELECT_ALL;

static void set_percent(const Option *option, const char *value)
{
    Str text = str_of(value);
    double *percent = option->target;
    if (!parse_double(str_head(text, text.n - str_ends(text, "%")), percent) || *percent < 0 ||
        *percent > 100)
        die("--%s takes a percentage from 0 to 100, not '%s'", option->name, value);
}

static void set_seconds(const Option *option, const char *value)
{
    set_number(option, value);
    if (*(double *)option->target <= 0)
        die("--%s takes a number of seconds above 0, not '%s'", option->name, value);
}

static void set_levels(const Option *option, const char *value)
{
    Buf level = {0};
    Str rest = str_of(value);
    do {
        buf_set(&level, str_cut(&rest, ','));
        for (size_t i = 0; i < level.n; i++)
            level.p[i] = to_lower(level.p[i]);
        option_choice(option->name, buf_text(&level), "innermost|single|inbetween|outermost");
    } while (rest.n);
    buf_free(&level);
    selection.levels = value;
}

static void set_function(const Option *option, const char *value)
{
    if (selection.function)
        die("--%s was given twice: join the two with |", option->name);
    selection.function = pattern_compile(value, "--function");
}

static void set_gain(const Option *option, const char *value)
{
    selection.gain = &remedies[option_choice(option->name, value, REMEDY_CHOICES)];
}

static const Option options[] = {
    {"min-cov", 0, "PCT", set_percent, &selection.min_cov,
     "keep loops that take at least PCT% of their run"},
    {"max-vec", 0, "PCT", set_percent, &selection.max_vec,
     "keep loops that are at most PCT% vectorised"},
    {"level", 0, "LIST", set_levels, NULL, "keep innermost, single, inbetween or outermost loops"},
    {"function", 0, "REGEX", set_function, NULL, "keep loops whose function matches"},
    {"file", 0, "NAME", set_list, &selection.files,
     "keep loops in this source file (wildcards; repeatable)"},
    {"module", 0, "NAME", set_list, &selection.modules, "the same for a program or library"},
    {"run", 0, "NAME", set_list, &selection.runs, "the same for a run"},
    {"cumulative", 0, "PCT", set_percent, &selection.cumulative,
     "keep each run's hottest loops until they reach PCT%"},
    {"gain", 0, "REMEDY", set_gain, NULL,
     "rank by the share of the run that a remedy would save:\n"
     "fp_vec, full_vec, no_scalar_int or balance"},
    {"total-time", 0, "SECONDS", set_seconds, &selection.total_time,
     "the whole run's time, to get shares from seconds\nor seconds from shares"},
};

static const Command command = {
    .name = "loopfilt",
    .about = "Read profilers' loop tables, and select and rank their loops. It reads MAQAO's\n"
             "pages, CSV files, pasted tables and experiment directories, perf report,\n"
             "gprof's flat profile, VTune's hotspots and Advisor's survey CSV.",
    .examples = "  loopfilt --min-cov 1 loops_index.html | flopsum\n"
                "  loopfilt --gain full_vec --top 10 maqao_experiment/\n"
                "  loopfilt --level innermost,single --max-vec 50 --cumulative 80 loops.txt\n"
                "  perf report --stdio | loopfilt | flopsum --by module",
    .formats = TABLE_FORMATS,
    .takes = TAKES_ALL,
    .options = options,
    .option_count = COUNT_OF(options),
};

static void filter(Common *common)
{
    selection.watch_serial = !isnan(selection.min_cov) && isatty(STDERR_FILENO);
    Output *output = output_open(common->output);
    Stream *stream = stream_open(&selection, common, output);
    for (size_t i = 0; i < common->file_count; i++) {
        const char *path = common->files[i];
        struct stat status;
        if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
            experiments_read(stream, path);
        else
            loops_read_path(stream, path);
    }
    stream_close(stream);
    output_close(output);
}

int main(int argc, char **argv)
{
    Common common;
    options_parse(&command, argc, argv, &common);
    if (common.detect)
        profiles_detect(&common);
    else
        filter(&common);
    common_free(&common);
    return exit_status();
}
