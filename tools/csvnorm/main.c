/* csvnorm: turns benchmark logs into the results table, and other messy tables into clean CSV. */
#include "lib/tables/work.h"
#include "tools/csvnorm/formats/formats.h"

static const char *function = "", *type = "";
static bool each;

static const Option options[] = {
    {"function", 'f', "NAME", set_text, &function, "the routine, where the log does not say"},
    {"type", 'r', "TYPE", set_text, &type,
     "the element type, where the log does not say:\nf32_r, f64_c, d and so on"},
    {"each", 0, NULL, set_flag, &each, "write one table for each FILE, each with its header"},
};

static const Command command = {
    .name = "csvnorm",
    .about = "Turn benchmark logs into one results table, and other tables into clean CSV.\n"
             "Reads hipblas-bench, rocblas-bench, hipblaslt-bench, rocBLAS call logs, the CUTLASS\n"
             "profiler, the MAGMA, SLATE and BLAS++ testers, Google Benchmark CSV and BabelStream.",
    .examples = "  csvnorm syr2.log | flopsum\n"
                "  csvnorm --function symm --type f64_r rocblas.log -o symm.csv.gz\n"
                "  csvnorm --tag build=nightly --where 'n>=4096' --sort -gflops --top 5 *.log\n",
    .formats = TABLE_FORMATS,
    .takes = TAKES_ALL,
    .options = options,
    .option_count = COUNT_OF(options),
};

/* The result points into `name`. */
static TypedName read_defaults(Buf *name)
{
    for (const char *c = function; *c; c++)
        buf_char(name, to_lower(*c));
    TypedName given = split_precision(str_of(buf_text(name)), false);
    const ElementType *known = type_find(str_of(type));
    if (*type && !known)
        die("--type: '%s' is unknown; give f32_r, f64_r, f32_c, f64_c, f16_r, bf16_r, i8_r or "
            "one of the letters s, d, c, z and h",
            type);
    if (known)
        given.type = str_of(known->name);
    return given;
}

static void tidy_files(const Common *common)
{
    Buf name = {0};
    const TypedName defaults = read_defaults(&name);
    Output *output = output_open(common->output);
    const size_t together = each ? 1 : common->file_count;
    for (size_t first = 0; first < common->file_count; first += together) {
        Sheet sheet;
        sheet_open(&sheet, writer_open(common, output), together > 1);
        sheet.function = defaults.function;
        sheet.type = defaults.type;
        for (size_t i = first; i < first + together; i++)
            if (!formats_read_path(&csvnorm_formats, common->files[i], &sheet))
                writer_discard(sheet.writer);
        writer_close(sheet.writer);
        sheet_close(&sheet);
    }
    output_close(output);
    buf_free(&name);
}

int main(int argc, char **argv)
{
    Common common;
    options_parse(&command, argc, argv, &common);
    if (common.detect)
        formats_detect(&csvnorm_formats, "results", &common);
    else
        tidy_files(&common);
    common_free(&common);
    return exit_status();
}
