#include "tools/flopsum/subject.h"

#include "tools/flopsum/counters/counters.h"
#include "tools/flopsum/events/events.h"

const Subject *const subjects[] = {
    &counters_subject,
    &events_subject,
};
const size_t subject_count = COUNT_OF(subjects);
