/* svgtrace: draws a profiler's trace as a timeline, and flopkit's tables as charts. */
#include "lib/base/units.h"
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/job.h"

enum { LEAST_WIDTH = 320, MOST_WIDTH = 20000 };

static void set_time(const Option *option, const char *value)
{
    const Str text = str_trim(str_of(value));
    size_t digits = text.n;
    while (digits && (is_letter(text.p[digits - 1]) || text.p[digits - 1] & 0x80))
        digits--;
    const UnitOfTime *unit = time_unit_named(digits == text.n ? STR("s") : str_from(text, digits));
    int64_t *ns = option->target;
    if (!unit || !time_parse(str_trim(str_head(text, digits)), unit->places, ns) || *ns < 0)
        die("--%s takes a time after the first event, such as 1.5s, 20ms or 300us, not '%s'",
            option->name, value);
}

static void set_width(const Option *option, const char *value)
{
    set_count(option, value);
    const int64_t width = *(const int64_t *)option->target;
    if (width < LEAST_WIDTH || width > MOST_WIDTH)
        die("--width takes %d to %d pixels, not %s", LEAST_WIDTH, MOST_WIDTH, value);
}

static const char *picture_names(const char *joint)
{
    Buf *names = allocate_lasting(1, sizeof *names);
    buf_put(names, "timeline");
    chart_names(NULL, joint, names);
    return buf_text(names);
}

static void set_chart(const Option *option, const char *value)
{
    option_choice(option->name, value, picture_names("|"));
    set_text(option, value);
}

static void set_log(const Option *option, const char *value)
{
    const size_t choice = option_choice(option->name, value, "x|y|xy|none");
    *(const char **)option->target = choice == 3 ? "" : value;
}

/* A column may be named as the file spells it: "Time (s)" is time_s. */
static Grouping columns_of(const char *list, const char *option)
{
    Grouping columns = {0};
    Buf *names = allocate_lasting(1, sizeof *names);
    for (Str rest = str_of(list ? list : ""); rest.n; buf_char(names, ','))
        snake_case(names, str_cut(&rest, ','));
    columns.columns = wanted_list(buf_str(names), option, &columns.count);
    return columns;
}

static void set_once(const Option *option, const char *value)
{
    if (*(const char **)option->target)
        die("give --%s once; join several columns with commas", option->name);
    set_text(option, value);
}

static void set_lanes(const Option *option, const char *value)
{
    Pattern **lanes = option->target;
    if (*lanes)
        die("give --lanes once; join several patterns with |");
    *lanes = pattern_compile(value, "--lanes");
}

static void set_class(const Option *option, const char *value)
{
    class_rules_add(option->target, value);
}

static void set_stylesheet(const Option *option, const char *value)
{
    Input input;
    const bool ok = input_open(&input, value) && stylesheet_read(option->target, &input);
    input_close(&input);
    if (!ok)
        die_reported();
}

static void set_unit(const Option *option, const char *value)
{
    option_choice(option->name, value, "s|ms|us|ns");
    *(int *)option->target = time_unit_named(str_of(value))->places;
}

static void parse(Settings *settings, int argc, char **argv)
{
    const char *series = NULL;
    const Option options[] = {
        {"chart", 0, "NAME", set_chart, &settings->chart,
         "such as speedup or roofline (default: by the input)"},
        {"x", 0, "COL", set_once, &settings->x_typed, "draw any table, with this column across"},
        {"y", 0, "COL,...", set_once, &settings->y_typed, "and these upwards"},
        {"series", 0, "COL,...", set_once, &series, "and a curve for each value of these"},
        {"log", 0, "AXES", set_log, &settings->log,
         "which are logarithmic: x, y, xy or none (default: by the data)"},
        {"title", 0, "TEXT", set_text, &settings->title, "the picture's title; '' for none"},
        {"x-label", 0, "TEXT", set_text, &settings->x_label, "the title of a chart's x axis"},
        {"y-label", 0, "TEXT", set_text, &settings->y_label, "the title of a chart's y axis"},
        {"responsive", 0, NULL, set_flag, &settings->responsive,
         "give a chart a second layout, for narrow windows"},
        {"width", 0, "PIXELS", set_width, &settings->width,
         "the picture's width (timeline 1200, charts 900)"},
        {"from", 0, "TIME", set_time, &settings->from_ns,
         "start this long after the first event: 1.5s, 20ms, 300us"},
        {"to", 0, "TIME", set_time, &settings->to_ns, "end this long after the first event"},
        {"lanes", 0, "REGEX", set_lanes, &settings->lanes, "keep the lanes whose name matches"},
        {"all", 0, NULL, set_flag, &settings->all,
         "keep spans that are not work, such as idle states"},
        {"class", 0, "REGEX=CLASS", set_class, &settings->rules,
         "put matching names in a class (repeatable)"},
        {"css", 0, "FILE", set_stylesheet, &settings->stylesheet,
         "take class colours from a MAGMA stylesheet"},
        {"time-unit", 0, "UNIT", set_unit, &settings->paje_places,
         "of a pj_dump or StarVZ file: s, ms (default), us or ns"},
        {"machine", 0, "FILE", set_text, &settings->machine,
         "the output of 'kbench -f peak', for the roofline"},
        {"peak-gflops", 0, "RATE", set_above_zero, &settings->limits.peak_gflops,
         "the roofline's peak; results above it are left out"},
        {"peak-gbps", 0, "RATE", set_above_zero, &settings->limits.peak_gbps, "the same for GB/s"},
        {"max-error", 0, "ERROR", set_above_zero, &settings->limits.max_error,
         "leave out results with a larger error, as flopsum does"},
    };
    const Command command = {
        .name = "svgtrace",
        .about = "Draws a profiler's trace as a timeline, and flopkit's tables as charts, in SVG.\n"
                 "Reads Chrome JSON (PyTorch, rocprof, clang, CMake), the CSV of rocprof, nsys,\n"
                 "nvprof, pj_dump and StarVZ, and the SVG of MAGMA and SLATE.",
        .examples = "  svgtrace trace.json.gz -o trace.svg\n"
                    "  svgtrace --lanes GPU --from 20ms --to 25ms trace.json.gz -o step.svg\n"
                    "  svgtrace --format csv kernel_trace.csv | flopsum\n"
                    "  csvnorm syr2.log | svgtrace -o syr2.svg\n"
                    "  svgtrace --x n --y time_s --series threads runs.csv -o runs.svg\n"
                    "  loopfilt loops.txt | svgtrace --chart speedup -o gain.svg\n",
        .formats = "svg|" TABLE_FORMATS,
        .takes = TAKES_ALL,
        .options = options,
        .option_count = COUNT_OF(options),
    };
    options_parse(&command, argc, argv, &settings->common);
    const Common *common = &settings->common;
    settings->x = columns_of(settings->x_typed, "--x");
    settings->y = columns_of(settings->y_typed, "--y");
    settings->series = columns_of(series, "--series");
    if (settings->to_ns != NO_TIME && (settings->to_ns <= settings->from_ns || !settings->to_ns))
        die("--to must be later than --from");
    if ((settings->x_typed || settings->y_typed || series) &&
        (settings->x.count != 1 || !settings->y.count || settings->y.count > MOST_Y_COLUMNS))
        die("give --x one column, and --y up to %d", MOST_Y_COLUMNS);
    if (settings->x.count && (settings->chart || !wants_picture(settings)))
        die("--x and --y make a picture of their own: leave out --chart and --format");
    if (wants_picture(settings) && (common->columns || common->sort || common->tag_count))
        die("--columns, --sort and --tag shape a table: add --format csv");
}

static void run(const Settings *settings)
{
    Output *output = output_open(settings->common.output);
    if (wants_picture(settings) && output_is_terminal(output))
        die("SVG is not for a terminal: add -o FILE.svg, or --format table to list the events");
    Job job = job_start(settings, output);
    for (size_t i = 0; i < settings->common.file_count; i++) {
        Input input;
        if (input_open(&input, settings->common.files[i]))
            job_read(&job, &svgtrace_formats, &input);
        input_close(&input);
    }
    job_finish(&job);
    output_close(output);
}

int main(int argc, char **argv)
{
    static Settings settings;
    settings = DEFAULT_SETTINGS;
    parse(&settings, argc, argv);
    settings.arguments = argv + 1;
    if (settings.common.detect)
        formats_detect(&svgtrace_formats, "events", &settings.common);
    else
        run(&settings);
    common_free(&settings.common);
    return exit_status();
}
