/* The events table: lane, name, class, start_ns, end_ns, with times in any unit. */
#include "tools/svgtrace/formats/all.h"

static const Dialect dialect = {.kind = &events_table};
DELIMITED_FORMAT(events_format, "events", dialect);
