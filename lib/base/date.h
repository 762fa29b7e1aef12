/* Dates of runs, as seconds since 1970 in UTC. */
#ifndef LIB_BASE_DATE_H
#define LIB_BASE_DATE_H

#include "lib/base/figure.h"

/* Reads ISO 8601: 2027-01-02, perhaps with T or a blank, 03:04 or 03:04:05, and Z or an offset.
 * Slashes or points may part a date that starts with its year. No zone means UTC. */
bool date_parse(Str text, int64_t *seconds);
/* The same in milliseconds, with the fraction of 03:04:05.678. */
bool date_parse_ms(Str text, int64_t *milliseconds);
/* 2027-01-02T03:04:05Z */
Figure date_text(int64_t seconds);
/* The same, with a fraction if there is one. */
Figure date_text_ms(int64_t milliseconds);

#endif
