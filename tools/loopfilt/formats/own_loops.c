/* The loops table that loopfilt writes. */
#include "tools/loopfilt/format.h"

static bool is_header(const Header *header)
{
    return header->kind == &loops_table;
}

const ProfileFormat own_loops = {.name = "loops", .title = "loops table", .is_header = is_header};
