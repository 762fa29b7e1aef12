/* Names a loop's most promising remedy from its own figures. */
#ifndef LOOPFILT_ADVICE_H
#define LOOPFILT_ADVICE_H

#include "lib/tables/kinds.h"

/* `figure` is by LoopColumn, with NaN for missing. Empty if no remedy promises 5%. */
Str advice_for(const double *figure);

#endif
