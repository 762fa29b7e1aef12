#include "tools/kbench/tables.h"

#include "lib/csv/csv.h"
#include "lib/tables/counters.h"
#include "lib/tables/results.h"
#include "tools/kbench/host.h"

#include <stdio.h>

enum { DIGITS = 7 };

/* After the columns of every results table. */
static const char own_columns[] = "nnz grid matrix level alpha beta lda ldb ldc incx incy threads "
                                  "cache isa library host samples iters spread_pct setup_us "
                                  "log_flops";

typedef struct {
    Wide matmuls, stacks, flops;
    SmmPath path;
    bool untuned;
} ShapeCounts;

static const char *const path_names[PATHS] = {"blas", "smm", "acc"};

Tables *tables_open(const Settings *settings)
{
    Tables *tables = allocate_lasting(1, sizeof *tables);
    tables->settings = settings;
    tables->results_file = output_open(settings->common.output);
    tables->counters_file = settings->counters ? output_open(settings->counters) : NULL;
    tables->trace_file = settings->trace ? output_open(settings->trace) : NULL;
    tables->trace = settings->trace ? trace_open() : NULL;
    tables->shapes.size = sizeof(ShapeCounts);
    output_columns_start(&tables->columns, results_table.columns);
    for (Str rest = str_of(own_columns); rest.n;)
        output_columns_slot(&tables->columns, str_word(&rest));
    const Names names = output_columns_fix(&tables->columns, false);
    if (format_is(&settings->common, "hipblas"))
        return tables;
    tables->writer = writer_open(&settings->common, tables->results_file);
    writer_prefer(tables->writer,
                  "function,type,impl,level,matrix,m,n,k,batch,uplo,trans_a,trans_b,threads,"
                  "time_us,gflops,gbps,spread_pct,status");
    writer_columns(tables->writer, names);
    return tables;
}

static void put_text(Tables *tables, const char *column, const char *text)
{
    if (text)
        tables->row.cells[output_columns_slot(&tables->columns, str_of(column))] = str_of(text);
}

static void put(Tables *tables, const char *column, Figure figure)
{
    const int slot = output_columns_slot(&tables->columns, str_of(column));
    output_row_figure(&tables->row, (size_t)slot, figure);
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

static void put_case(Tables *tables, const Case *c)
{
    put_text(tables, "source", c->source ? c->source : "kbench");
    if (c->source)
        put(tables, "line", figure_count(c->line));
    put(tables, "calls", figure_places(c->calls > 0 ? c->calls : NAN, 0));
    put(tables, "log_flops", figure_places(c->calls > 0 ? c->log_flops : NAN, 0));
    put_text(tables, "function", c->benchmark->name);
    for (ParameterId id = 0; id < PARAMETERS; id++)
        if (parameters[id].column)
            put(tables, parameters[id].column, parameter_figure(id, c->value[id]));
    if (c->benchmark->traits & SPARSE)
        put(tables, "nnz", figure_count(case_nnz(c)));
    put_text(tables, "matrix", c->matrix ? c->matrix->name : NULL);
}

static void put_measurement(Tables *tables, Work work, const Measurement *measurement)
{
    const Impl *impl = measurement->impl;
    put_text(tables, "producer", "kbench");
    put_text(tables, "device", impl->device);
    put_text(tables, "impl", impl->name);
    put_text(tables, "isa", impl->isa);
    put_text(tables, "library", impl->library);
    put_text(tables, "cache", tables->settings->timing.cold ? "cold" : "warm");
    put_text(tables, "host", host_name());
    put(tables, "time_us", figure_significant(measurement->median_s * 1e6, DIGITS));
    put(tables, "gflops", figure_significant(rate(work.flops, measurement->median_s), DIGITS));
    put(tables, "gbps", figure_significant(rate(work.bytes, measurement->median_s), DIGITS));
    put(tables, "error", error_figure(measurement->error));
    put_text(tables, "status", measurement->right ? "ok" : "failed");
    put(tables, "samples", figure_count(measurement->samples));
    put(tables, "iters", figure_count(measurement->iterations));
    put(tables, "spread_pct", figure_places(measurement->spread * 100, 1));
    put(tables, "setup_us", figure_places(measurement->setup_s * 1e6, 1));
}

/* hipblas-bench prints a header above every row, and a negative rate where it has no model. */
static void print_hipblas(const Tables *tables, const Case *c, Names names,
                          const Measurement *measurement)
{
    const Settings *settings = tables->settings;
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
        buf_printf(&row, "%.*s,", STR_ARG(tables->row.cells[names_find(names, name)]));
    }
    buf_put(&header, "hipblas-Gflops,hipblas-GB/s,hipblas-us,");
    buf_printf(&row, "%g, %g, %g, ", fmax(rate(work.flops, measurement->median_s), -1),
               fmax(rate(work.bytes, measurement->median_s), -1), measurement->median_s * 1e6);
    if (settings->log_error) {
        buf_put(&header, "norm_error_host_ptr,norm_error_device_ptr,");
        buf_printf(&row, "%g, %g, ", measurement->error, measurement->error);
    }
    buf_printf(&header, "\n%s\n", buf_text(&row));
    output_write(tables->results_file, buf_str(&header));
    output_flush(tables->results_file);
    buf_free(&header);
    buf_free(&row);
}

static void count_stacks(Tables *tables, const Call *call, const Measurement *measurement)
{
    char key[80]; /* the row's first cells */
    snprintf(key, sizeof key, "shape,%zu,%zu,%zu,%s", call->m, call->n, call->k,
             path_names[measurement->path]);
    ShapeCounts *shape = groups_at(&tables->shapes, str_of(key));
    const Wide stacks = (Wide)measurement->samples * measurement->iterations;
    shape->stacks += stacks;
    shape->matmuls += stacks * call->batch;
    shape->flops += stacks * call->batch * 2 * call->m * call->n * call->k;
    shape->path = measurement->path;
    shape->untuned |= measurement->untuned;
    tables->used_gpu |= measurement->impl->peaks != NULL;
}

void tables_add(Tables *tables, const Case *c, const Measurement *measurement)
{
    const Call call = case_call(c);
    if (call.kernel == SMM)
        count_stacks(tables, &call, measurement);
    output_row_start(&tables->row, &tables->columns, 0);
    put_case(tables, c);
    put_measurement(tables, case_work(c), measurement);
    if (tables->writer) {
        writer_row(tables->writer, tables->row.cells);
        writer_flush(tables->writer);
    } else {
        print_hipblas(tables, c, output_columns_fix(&tables->columns, false), measurement);
    }
}

static void write_counters(const Tables *tables)
{
    Buf text = {0};
    Wide path_flops[PATHS] = {0};
    csv_write(&text, counter_columns, COUNTER_COLUMNS);
    for (size_t id = 0; id < groups_count(&tables->shapes); id++) {
        const ShapeCounts *shape = groups_totals(&tables->shapes, id);
        path_flops[shape->path] += shape->flops;
        buf_printf(&text, "%.*s,%s,%s,%s,%d\n", STR_ARG(groups_key(&tables->shapes, id)),
                   figure_count(shape->matmuls).text, figure_count(shape->stacks).text,
                   figure_count(shape->flops).text, shape->untuned);
    }
    /* This process is the only rank. */
    for (SmmPath path = 0; path < PATHS; path++)
        if (path_flops[path])
            buf_printf(&text, "maxrank,,,,%s,,,%s,\n", path_names[path],
                       figure_count(path_flops[path]).text);
    if (tables->used_gpu)
        buf_put(&text, "gpu,,,,,,,,\n");
    output_write(tables->counters_file, buf_str(&text));
    buf_free(&text);
}

void tables_close(Tables *tables)
{
    if (tables->writer)
        writer_close(tables->writer);
    output_close(tables->results_file);
    if (tables->counters_file) {
        write_counters(tables);
        output_close(tables->counters_file);
    }
    if (tables->trace_file) {
        output_write(tables->trace_file, buf_str(&tables->trace->table));
        output_close(tables->trace_file);
    }
}
