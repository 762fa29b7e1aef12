/* The summary of the HPC Challenge, as KEY=VALUE lines. HPL and the tables of STREAM are read where
 * they stand, by their own producers. */
#include "tools/csvnorm/formats/formats.h"

enum { SUMMARY_LINE }; /* a stream's state. Its text is the summary so far, as pairs */

/* Each result: its constant cells, and the keys of the others. It is left out if the first is not
 * above zero, which is how HPCC marks a test that it did not run. */
static const char *const results[][2] = {
    {"function=gemm;type=f64_r;impl=star", "gflops=StarDGEMM_Gflops;m=DGEMM_N;n=DGEMM_N;k=DGEMM_N"},
    {"function=gemm;type=f64_r;impl=single",
     "gflops=SingleDGEMM_Gflops;m=DGEMM_N;n=DGEMM_N;k=DGEMM_N"},
    {"function=fft;type=f64_c;impl=star", "gflops=StarFFT_Gflops;n=FFT_N"},
    {"function=fft;type=f64_c;impl=single", "gflops=SingleFFT_Gflops;n=FFT_N"},
    {"function=fft;type=f64_c;impl=mpi", "gflops=MPIFFT_Gflops;n=MPIFFT_N"},
    {"function=ptrans;type=f64_r;impl=mpi", "gbps=PTRANS_GBs;time_s=PTRANS_time;n=PTRANS_n"},
    {"function=random_access;impl=mpi",
     "gups=MPIRandomAccess_GUPs;time_s=MPIRandomAccess_time;n=MPIRandomAccess_N"},
    {"function=ping_pong;impl=latency", "time_us=AvgPingPongLatency_usec"},
    {"function=ping_pong;impl=bandwidth", "gbps=AvgPingPongBandwidth_GBytes"},
    {"function=random_ring;impl=latency", "time_us=RandomlyOrderedRingLatency_usec"},
    {"function=random_ring;impl=bandwidth", "gbps=RandomlyOrderedRingBandwidth_GBytes"},
};

static const ColumnSpec specs[] = {{RESULT_TIME_US, "time_s", OPTIONAL, "s"}};

static unsigned opens(Str line)
{
    return str_starts(line, "This is the DARPA/DOE HPC Challenge") ||
                   str_starts(line, "Begin of Summary section")
               ? OPENS
               : 0;
}

static LineUse take_result(Stream *stream, const char *const *result)
{
    Buf pairs = {0}, scratch = {0};
    Str value;
    double first = NAN;
    buf_put(&pairs, result[0]);
    for (Str keys = str_of(result[1]), column, key; extra_next(&keys, &column, &key);) {
        const bool found = extra_find(buf_str(&stream->text), key, &scratch, &value);
        extra_add(&pairs, column, found ? value : STR(""));
        if (isnan(first) && !(found && parse_double(value, &first)))
            first = 0;
    }
    const LineUse use =
        first > 0 ? stream_take_pairs(stream, buf_str(&pairs), stream->state[SUMMARY_LINE])
                  : LINE_NOTED;
    buf_free(&pairs);
    buf_free(&scratch);
    return use;
}

static LineUse frame(Stream *stream, Str line)
{
    if (str_starts(line, "Begin of Summary section")) {
        stream->state[SUMMARY_LINE] = stream->line;
        stream->text.n = 0;
    } else if (!stream->state[SUMMARY_LINE]) {
        return LINE_NOISE;
    } else if (str_starts(line, "End of Summary section")) {
        for (size_t i = 0; i < COUNT_OF(results); i++)
            if (take_result(stream, results[i]) == LINE_BAD)
                return LINE_BAD;
        stream->state[SUMMARY_LINE] = 0;
    } else if (str_contains(line, " ") || stream->text.n > LINE_LIMIT) {
        return stream_fail_torn(stream);
    } else {
        const Str key = str_cut(&line, '=');
        extra_add(&stream->text, key, line);
        if (str_is(key, "Success"))
            stream_set(stream, FACT_STATUS, str_is(line, "0") ? STR("failed") : STR(""));
    }
    return LINE_NOTED;
}

static bool finish(Stream *stream)
{
    return !stream->state[SUMMARY_LINE] ||
           stream_fail(stream, REASON_CUT_OFF, stream->state[SUMMARY_LINE],
                       "the summary has no end: the file looks cut off") != LINE_BAD;
}

static bool read_row(Worker *worker, const Entry *entry)
{
    Row row;
    return entry_fill(worker, entry, &row) && worker_write(worker);
}

const Producer hpc_challenge = {
    .name = "hpcc",
    .program = STR_INIT("hpcc"),
    .clues = (const char *const[]){"DARPA/DOE", "Begin of Summary section", NULL},
    .opens = opens,
    .frame = frame,
    .finish = finish,
    .dialect = {COLUMN_SPECS(specs), "function type impl m n k time_us gflops gbps", NULL, NULL},
    .row = read_row,
};
