/* The loops table that loopfilt writes. */
#include "tools/loopfilt/readers.h"

static bool is_header(const Header *header)
{
    return header->kind == &loops_table;
}

const Dialect own_loops = {.name = "loops table", .is_header = is_header};
