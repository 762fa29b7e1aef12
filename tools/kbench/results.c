#include "tools/kbench/results.h"

#include "lib/tables/kinds.h"
#include "lib/tables/results.h"
#include "tools/kbench/host.h"

#include <math.h>
#include <stdio.h>

enum { DIGITS = 7 };

/* After the columns of every results table. */
static const Str own_columns[] = {
    STR_INIT("nnz"),     STR_INIT("grid"),  STR_INIT("matrix"),     STR_INIT("level"),
    STR_INIT("alpha"),   STR_INIT("beta"),  STR_INIT("lda"),        STR_INIT("ldb"),
    STR_INIT("ldc"),     STR_INIT("incx"),  STR_INIT("incy"),       STR_INIT("threads"),
    STR_INIT("cache"),   STR_INIT("isa"),   STR_INIT("library"),    STR_INIT("host"),
    STR_INIT("samples"), STR_INIT("iters"), STR_INIT("spread_pct"), STR_INIT("setup_us"),
};
enum { COLUMNS = RESULT_COLUMNS + COUNT_OF(own_columns) };

typedef struct {
    Str name[COLUMNS], cell[COLUMNS];
    Figure figure[COLUMNS];
} Cells;

static void cells_start(Cells *cells)
{
    for (size_t i = 0; i < COLUMNS; i++) {
        cells->name[i] = i < RESULT_COLUMNS ? result_columns[i] : own_columns[i - RESULT_COLUMNS];
        cells->cell[i] = STR("");
    }
}

static void put_text(Cells *cells, const char *column, const char *text)
{
    cells->cell[names_index(NAMES(cells->name), column)] = str_of(text ? text : "");
}

static void put(Cells *cells, const char *column, Figure figure)
{
    const int i = names_index(NAMES(cells->name), column);
    cells->figure[i] = figure;
    cells->cell[i] = figure_str(&cells->figure[i]);
}

/* In billions a second; NaN if there is no count. */
static double rate(Wide count, double seconds)
{
    return count > 0 ? (double)count / seconds / 1e9 : NAN;
}

static Figure error_figure(double error)
{
    Figure figure = {.n = 0};
    if (isfinite(error))
        figure.n = (uint8_t)snprintf(figure.text, sizeof figure.text, "%.2g", error);
    return figure;
}

static void put_case(Cells *cells, const Case *c)
{
    put_text(cells, "source", c->source ? c->source : "kbench");
    if (c->source)
        put(cells, "line", figure_count(c->line));
    put_text(cells, "function", c->benchmark->name);
    for (ParameterId id = 0; id < PARAMETERS; id++)
        if (parameters[id].column)
            put(cells, parameters[id].column, parameter_figure(id, c->value[id]));
    if (c->benchmark->traits & SPARSE)
        put(cells, "nnz", figure_count(case_nnz(c)));
    put_text(cells, "matrix", c->matrix ? c->matrix->name : NULL);
}

static void put_measurement(Cells *cells, Work work, const Measurement *measurement)
{
    const Contender *contender = measurement->contender;
    put_text(cells, "producer", "kbench");
    put_text(cells, "device", contender->device);
    put_text(cells, "impl", contender->impl);
    put_text(cells, "isa", contender->isa);
    put_text(cells, "library", contender->library);
    put_text(cells, "host", host_name());
    put(cells, "time_us", figure_significant(measurement->median_s * 1e6, DIGITS));
    put(cells, "gflops", figure_significant(rate(work.flops, measurement->median_s), DIGITS));
    put(cells, "gbps", figure_significant(rate(work.bytes, measurement->median_s), DIGITS));
    put(cells, "error", error_figure(measurement->error));
    put_text(cells, "status", measurement->right ? "ok" : "failed");
    put(cells, "samples", figure_count(measurement->samples));
    put(cells, "iters", figure_count(measurement->iterations));
    put(cells, "spread_pct", figure_places(measurement->spread * 100, 1));
    put(cells, "setup_us", figure_places(measurement->setup_s * 1e6, 1));
}

/* hipblas-bench prints a header above every row, and a negative rate where it has no model. */
static void print_hipblas(const Results *results, const Case *c, const Cells *cells,
                          const Measurement *measurement)
{
    const Settings *settings = results->settings;
    const Work work = case_work(c);
    Buf header = {0}, row = {0};
    buf_printf(&header, "%s%s%s,", settings->log_function_name ? "function," : "",
               settings->log_datatype ? "a_type,b_type,c_type,d_type,compute_type," : "",
               c->benchmark->hipblas);
    for (Str rest = buf_str(&header); rest.n;) {
        const Str title = str_cut(&rest, ',');
        const Str name = str_ends(title, "_type")       ? STR("type")
                         : str_is(title, "batch_count") ? STR("batch")
                                                        : title;
        buf_printf(&row, "%.*s,", STR_ARG(cells->cell[names_find(NAMES(cells->name), name)]));
    }
    buf_put(&header, "hipblas-Gflops,hipblas-GB/s,hipblas-us,");
    buf_printf(&row, "%g, %g, %g, ", fmax(rate(work.flops, measurement->median_s), -1),
               fmax(rate(work.bytes, measurement->median_s), -1), measurement->median_s * 1e6);
    if (settings->log_error) {
        buf_put(&header, "norm_error_host_ptr,norm_error_device_ptr,");
        buf_printf(&row, "%g, %g, ", measurement->error, measurement->error);
    }
    buf_printf(&header, "\n%s\n", buf_text(&row));
    output_write(results->output, buf_str(&header));
    output_flush(results->output);
    buf_free(&header);
    buf_free(&row);
}

Results results_open(const Settings *settings, Output *output)
{
    if (format_is(&settings->common, "hipblas"))
        return (Results){settings, output, NULL};
    static Cells cells;
    cells_start(&cells);
    Writer *writer = writer_open(&settings->common, output);
    writer_prefer(writer,
                  "function,type,impl,level,matrix,m,n,k,batch,uplo,trans_a,trans_b,threads,"
                  "time_us,gflops,gbps,spread_pct,status");
    writer_columns(writer, NAMES(cells.name));
    return (Results){settings, output, writer};
}

void results_add(const Results *results, const Case *c, const Measurement *measurement)
{
    Cells cells;
    cells_start(&cells);
    put_case(&cells, c);
    put_measurement(&cells, case_work(c), measurement);
    put_text(&cells, "cache", results->settings->timing.cold ? "cold" : "warm");
    if (!results->writer) {
        print_hipblas(results, c, &cells, measurement);
        return;
    }
    writer_row(results->writer, cells.cell);
    writer_flush(results->writer);
}

void results_close(const Results *results)
{
    if (results->writer)
        writer_close(results->writer);
}
