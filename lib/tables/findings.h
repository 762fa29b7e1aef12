/* The findings table: what a report says first, as data.
 *
 * `weight` is what is at stake, in percent of its input's time, work or rows, so that findings of
 * any topic can be ranked: by tone, and then by weight. */
#ifndef LIB_TABLES_FINDINGS_H
#define LIB_TABLES_FINDINGS_H

#include "lib/tables/kinds.h"

typedef enum {
    FINDING_SOURCE,
    FINDING_TOPIC,
    FINDING_TONE,
    FINDING_WEIGHT,
    FINDING_TEXT,
    FINDING_COLUMNS
} FindingColumn;
extern const Str finding_columns[FINDING_COLUMNS];

typedef enum { TONE_INFO, TONE_WARN, TONE_BAD, TONES } Tone;
extern const char *const tone_names[TONES];

#endif
