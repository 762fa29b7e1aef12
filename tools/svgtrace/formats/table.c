/* The tables that become charts: loops, results, counters, and what flopsum makes of them. */
#include "tools/svgtrace/formats/all.h"

static bool recognise(Input *input)
{
    return table_peek_kind(input) != NULL;
}

static bool read_table(Input *input, void *job)
{
    return is_first_table(input, NULL) && plot_read(((Job *)job)->plot, input);
}

const Format table_format = {"table", recognise, read_table};
