#include "lib/base/scan.h"

SCAN_HOT size_t count_lines(Str text)
{
    size_t lines = 0;
    for (size_t at = 0; at < text.n; at += SCAN_WIDTH)
        lines += scan_count(scan_byte(text.p + at, '\n') & scan_first(text.n - at));
    return lines;
}
