/* Measurements: the rows of a results table, in one sweep for each routine, type and
 * implementation, and for each device, thread count and variant, such as a transpose. Start from
 * {0}. It is the state of the results and roofline charts, and keeps 24 bytes a row. */
#ifndef SVGTRACE_CHARTS_MEASUREMENTS_H
#define SVGTRACE_CHARTS_MEASUREMENTS_H

#include "lib/base/intern.h"
#include "lib/tables/work.h"
#include "tools/svgtrace/charts/rates.h"

#define MEASUREMENT_COLUMNS                                                                       \
    "function type impl level device threads trans_a side trans_b uplo diag incx incy cache isa " \
    "compute_type m n k batch gflops gbps time_us status nnz kl ku"

typedef enum { SIZE_M, SIZE_N, SIZE_K, SIZE_BATCH, SIZES } Size;
enum { SWEEP_FIELDS = 16, SWEEP_LIMIT = 100000 };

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
    uint32_t family;
} Sweep;

/* Sweeps that differ only in their variant. */
typedef struct {
    uint32_t first;   /* sweep */
    unsigned varying; /* a bit for each field in which another differs from that */
} Family;

typedef struct {
    Interner keys;
    Sweep *sweeps; /* by key */
    size_t capacity;
    Interner family_keys;
    Family *families; /* by key */
    size_t family_capacity;
    unsigned varying; /* as a Family's, over all sweeps */
    size_t unrated;   /* good rows that have no rate */
    size_t left_out;  /* rows that failed or are not single measurements */
    Buf key;
} Measurements;

void measurements_add(void *state, Cells *cells);
void measurements_free(void *state);
/* Appends the sweep's name, with `separator` after each part. Devices and thread counts are left
 * out if all sweeps share them, and a variant if its family does. */
void measurements_label(const Measurements *measurements, size_t sweep, char separator, Buf *out);
/* Notes the device, the rows left out and the `hidden` series. */
void measurements_note(const Measurements *measurements, size_t hidden, Svg *svg);

#endif
