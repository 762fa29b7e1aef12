/* Machine: the peak rates in a results table from `kbench peak`, which make a roofline.
 * Start from {0}. It owns its array. */
#ifndef LIB_TABLES_MACHINE_H
#define LIB_TABLES_MACHINE_H

#include "lib/tables/work.h"

typedef enum { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_MEMORY, LEVELS } Level;
extern const char *const level_names[LEVELS];

typedef struct {
    bool compute;            /* peak_fma, in GFLOP/s; the others are in GB/s */
    const ElementType *type; /* NULL if not given */
    Level level;
    int64_t threads; /* 0 if not given */
    double rate;
} Peak;

typedef struct {
    Peak *peaks;
    size_t count, capacity;
} Machine;

/* Other rows are passed over. Reports a file that cannot be read or holds no peak. */
bool machine_read(Machine *machine, const char *path);
void machine_free(Machine *machine);

/* The highest rate measured on the fewest threads that are at least `threads`; on the most threads
 * if there is none such, or if `threads` is 0. The result is 0 if nothing fits. A complex type has
 * the peak of its parts, and a NULL type the highest of all. */
double machine_gflops(const Machine *machine, const ElementType *type, int64_t threads);
double machine_gbps(const Machine *machine, Level level, int64_t threads);

#endif
