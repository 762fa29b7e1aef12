#include "lib/base/typography.h"

#include "lib/base/escape.h"

enum { FIRST_FULL_WIDTH = 0xFF01, LAST_FULL_WIDTH = 0xFF5E };

static const struct {
    uint32_t first, last;
    const char *plain;
} stand_ins[] = {
    {0x00A0, 0x00A0, " "}, {0x2000, 0x200A, " "}, {0x202F, 0x202F, " "},
    {0x2010, 0x2015, "-"}, {0x2212, 0x2212, "-"}, {0x2026, 0x2026, "..."},
};

static void add_plain(Buf *out, uint32_t code, Str bytes)
{
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (code >= stand_ins[i].first && code <= stand_ins[i].last)
            bytes = str_of(stand_ins[i].plain);
    if (code >= FIRST_FULL_WIDTH && code <= LAST_FULL_WIDTH)
        buf_char(out, (char)('!' + code - FIRST_FULL_WIDTH));
    else
        buf_add(out, bytes);
}

Str plain_typography(Str text, Buf *scratch)
{
    buf_set(scratch, STR(""));
    while (text.n) {
        const Str before = text;
        const uint32_t code = utf8_take(&text);
        add_plain(scratch, code, str_head(before, before.n - text.n));
    }
    return str_trim(buf_str(scratch));
}
