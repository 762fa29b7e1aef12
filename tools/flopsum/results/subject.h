/* flopsum on results, as a row of its table of subjects. */
#ifndef FLOPSUM_RESULTS_SUBJECT_H
#define FLOPSUM_RESULTS_SUBJECT_H

#include "tools/flopsum/subject.h"

extern const Subject results_subject;

#endif
