#include "tools/flopsum/subject.h"

#include "tools/flopsum/events/events.h"

const Subject *const subjects[] = {
    &events_subject,
};
const size_t subject_count = COUNT_OF(subjects);
