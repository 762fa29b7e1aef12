/* Checks a printed rate against the model of the program that printed it. */
#ifndef LIB_TABLES_PRINTED_H
#define LIB_TABLES_PRINTED_H

#include "lib/tables/results.h"

/* False only if the producer's model is known and `printed` is off by more than the rounding of
 * the print. The result must be timed. This may set its finer_us. */
bool printed_rate_fits(const ResultColumns *columns, const Row *row, CountKind kind,
                       Decimal printed, Result *result);

#endif
