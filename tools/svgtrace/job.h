/* Job: one run of svgtrace, from its inputs to a picture or a table. It is what each Format's
 * read() receives. It borrows the Settings and the Output, and the rest lasts until exit. */
#ifndef SVGTRACE_JOB_H
#define SVGTRACE_JOB_H

#include "lib/cli/formats.h"
#include "tools/svgtrace/charts/plot.h"
#include "tools/svgtrace/events/intake.h"

typedef struct {
    const Settings *settings;
    Output *output;
    Intake *intake; /* takes traces */
    Plot *plot;     /* takes the other tables */
    bool any_good;  /* some input was read to its end */
} Job;

Job job_start(const Settings *settings, Output *output);
bool job_read(Job *job, const Formats *formats, Input *input);
/* Writes the result. */
void job_finish(Job *job);

#endif
