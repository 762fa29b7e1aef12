/* Settings: what the command line asks for. Its texts point into argv. */
#ifndef SVGTRACE_SETTINGS_H
#define SVGTRACE_SETTINGS_H

#include "lib/cli/options.h"
#include "lib/csv/grouping.h"
#include "lib/tables/results.h"
#include "tools/svgtrace/draw/stylesheet.h"
#include "tools/svgtrace/events/classify.h"

enum { NO_TIME = -1, MOST_Y_COLUMNS = 6 };

typedef struct {
    Common common;
    char *const *arguments;              /* as they were typed, up to a NULL; or NULL */
    const char *chart, *title, *machine; /* NULL if not given */
    int64_t width;                       /* 0: the picture's own default */
    const char *x_label, *y_label, *log; /* NULL if not given */
    bool responsive;
    const char *x_typed, *y_typed; /* --x and --y as they were typed */
    Grouping x, y, series;         /* x has one column, or none */
    Limits limits;
    bool all;
    Pattern *lanes;         /* NULL: every lane */
    int64_t from_ns, to_ns; /* after the first event, or NO_TIME */
    int paje_places;        /* pj_dump's unit is 10^places ns; -1 if not given */
    ClassRules rules;
    Stylesheet stylesheet;
} Settings;

/* What all pictures use, and all traces: see warn_unused(). */
#define PICTURE_OPTIONS "title width chart responsive "
#define TRACE_OPTIONS "top all class time-unit "

#define DEFAULT_SETTINGS \
    ((Settings){.common.top = -1, .from_ns = NO_TIME, .to_ns = NO_TIME, .paje_places = -1})

static inline bool wants_picture(const Settings *settings)
{
    return !settings->common.format || format_is(&settings->common, "svg");
}

#endif
