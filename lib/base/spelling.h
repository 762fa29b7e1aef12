/* Numbers as people and spreadsheets spell them: decimal commas, thousands separators, a percent
 * sign, words for "missing". */
#ifndef LIB_BASE_SPELLING_H
#define LIB_BASE_SPELLING_H

#include "lib/base/figure.h"

typedef enum { SPELT_NUMBER, SPELT_MISSING, SPELT_AMBIGUOUS, SPELT_TEXT } Spelling;

/* Only "1.234" and "1,234" can be read two ways. A table's other cells settle which. */
typedef enum { READS_AMBIGUOUS, READS_DECIMAL, READS_THOUSANDS } Reading;
typedef struct {
    Reading point, comma;
} Marks;

/* For SPELT_NUMBER, `plain` gets the same digits as C spells them. */
Spelling number_respell(Str cell, Marks marks, Figure *plain);
/* The decimal mark that this cell proves: '.', ',' or 0. */
char number_proves_mark(Str cell);
/* Empty, NA, N/A, #N/A, None, null or dashes. */
bool is_missing(Str cell);

#endif
