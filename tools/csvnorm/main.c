/* csvnorm: turns benchmark logs into the results table, and other messy tables into clean CSV. */
#include "tools/csvnorm/formats/formats.h"

static const char *function = "", *type = "";
static TextList renames;
static bool each;

static const Option options[] = {
    {"function", 'f', "NAME", set_text, &function, "the routine, where the log does not say"},
    {"type", 'r', "TYPE", set_text, &type,
     "the element type, where the log does not say:\nf32_r, f64_c, d and so on"},
    {"rename", 0, "OLD=NEW", set_list, &renames,
     "give an input column another name, such as\nmean=time_s; repeatable"},
    {"each", 0, NULL, set_flag, &each, "write one table for each FILE, each with its header"},
};

static const Command command = {
    .name = "csvnorm",
    .about = "Turn benchmark logs into one results table, and other tables into clean CSV.\n"
             "Reads the ROCm benchmarks and call logs, the CUTLASS profiler, the MAGMA, SLATE and\n"
             "BLAS++ testers, Google Benchmark, BabelStream, STREAM, HPL and HPCC. Any table with\n"
             "a time_s, time_ms, time_us or time_ns column is results.",
    .examples = "  csvnorm syr2.log | flopsum\n"
                "  csvnorm --function symm --type f64_r rocblas.log -o symm.csv.gz\n"
                "  csvnorm --rename command=function --rename mean=time_s hyperfine.csv\n"
                "  csvnorm --tag build=nightly --where 'n>=4096' --sort -gflops --top 5 *.log\n",
    .formats = TABLE_FORMATS,
    .takes = TAKES_ALL,
    .options = options,
    .option_count = COUNT_OF(options),
};

static Str lasting_name(Str title)
{
    Buf *name = allocate_lasting(1, sizeof *name);
    snake_case(name, title);
    return buf_str(name);
}

static void read_options(void)
{
    const TypedName given =
        spell_routine(str_of(function), str_of(type), allocate_lasting(1, sizeof(Buf)));
    if (*type && !type_find(str_of(type)))
        die("--type: '%s' is unknown; give f32_r, f64_r, f32_c, f64_c, f16_r, bf16_r, i8_r or "
            "one of the letters s, d, c, z and h",
            type);
    tidy.function = given.function;
    tidy.type = given.type;
    tidy.renames = allocate_lasting(renames.count + 1, sizeof *tidy.renames);
    for (; tidy.rename_count < renames.count; tidy.rename_count++) {
        Rename *rename = &tidy.renames[tidy.rename_count];
        Str to = str_of(renames.each[tidy.rename_count]);
        rename->from.name = lasting_name(str_cut(&to, '='));
        rename->to = lasting_name(to);
        if (!rename->from.name.n || !rename->to.n)
            die("--rename: '%s' is not OLD=NEW", renames.each[tidy.rename_count]);
    }
    free(renames.each);
}

static void tidy_files(const Common *common)
{
    Output *output = output_open(common->output);
    const size_t together = each ? 1 : common->file_count;
    for (size_t first = 0; first < common->file_count; first += together) {
        tidy_start(writer_open(common, output), together > 1);
        for (size_t i = first; i < first + together; i++)
            if (!formats_read_path(&csvnorm_formats, common->files[i], NULL))
                writer_discard(tidy.writer);
        if (tidy.columns.fixed && !tidy.holds_results && (*function || *type))
            warn("--function and --type do not apply to a table with no times: see --rename");
        writer_close(tidy.writer);
    }
    for (size_t i = 0; i < tidy.rename_count && exit_status() == STATUS_OK; i++)
        if (!tidy.renames[i].from.found)
            fail("--rename: no input has a column '%.*s'", STR_ARG(tidy.renames[i].from.name));
    output_close(output);
}

int main(int argc, char **argv)
{
    Common common;
    options_parse(&command, argc, argv, &common);
    read_options();
    if (common.detect)
        detect_files(&common, detect_results, NULL);
    else
        tidy_files(&common);
    common_free(&common);
    return exit_status();
}
