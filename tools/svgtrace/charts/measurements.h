/* Measurements: the rows of a results table, in one sweep for each routine, type and
 * implementation, and for each device and thread count. Start from {0}. It is the state of the
 * results and roofline charts, and keeps 24 bytes a row. */
#ifndef SVGTRACE_CHARTS_MEASUREMENTS_H
#define SVGTRACE_CHARTS_MEASUREMENTS_H

#include "lib/intern.h"
#include "lib/work.h"
#include "tools/svgtrace/charts/chart.h"

#define MEASUREMENT_COLUMNS                                                                     \
    "function type impl device threads level m n k batch gflops gbps time_us status nnz kl ku " \
    "trans_a side"

typedef enum { SIZE_M, SIZE_N, SIZE_K, SIZE_BATCH, SIZES } Size;
typedef enum { RATE_FLOPS, RATE_BYTES, RATES } Rate;
enum { SWEEP_FIELDS = 6, SWEEP_LIMIT = 100000 };

/* Zero stands for missing. */
typedef struct {
    float sizes[SIZES];
    float rates[RATES]; /* GFLOP/s and GB/s */
} Measurement;

typedef struct {
    Measurement *each;
    size_t count, capacity;
    const ElementType *type; /* may be NULL */
    bool bandwidth;          /* its first row gave a byte rate and no flop rate */
    double threads;          /* NaN if not given */
} Sweep;

typedef struct {
    Interner keys;
    Sweep *sweeps; /* by key */
    size_t capacity;
    size_t left_out; /* rows that failed or are not single measurements */
    Buf key;
} Measurements;

void measurements_add(void *state, Cells *cells);
void measurements_free(void *state);
/* Appends the sweep's name, with `separator` after each part. Devices and thread counts are left
 * out if all sweeps share them. */
void measurements_label(const Measurements *measurements, size_t sweep, char separator, Buf *out);
/* Notes the device, the rows left out and the `hidden` series. */
void measurements_note(const Measurements *measurements, size_t hidden, Svg *svg);

#endif
