/* StarVZ's state tables: pj_dump's rows under a header, some with only the first 8 cells. */
#include "tools/svgtrace/formats/all.h"

static const ColumnSpec states[] = {
    {SPAN_NAME, "value", REQUIRED, NULL},
    {SPAN_START, "start", REQUIRED, NULL},
    {SPAN_END, "end", REQUIRED, NULL},
    {SPAN_DURATION, "duration", OPTIONAL, NULL},
    {SPAN_LANE, "resource_id", REQUIRED | SHARED, NULL},
    {SPAN_LANE_2, "type", REQUIRED | SHARED, NULL},
    {PASSED_ON, "depth", REQUIRED, NULL}, /* the table of variables has all the others */
};

static const Dialect dialect = {{COLUMN_SPECS(states)}, .unit = UNIT_OF_PAJE};
DELIMITED_FORMAT(starvz_format, "starvz", dialect);
