#include "lib/io/json.h"

#include "lib/base/memory.h"

/* The bytes that follow an unescaped backslash. `*pending` carries one over from the last call. */
static inline uint64_t escaped_bytes(uint64_t backslashes, uint64_t *pending)
{
    uint64_t escaped = *pending;
    *pending = 0;
    for (backslashes &= ~escaped; backslashes; backslashes &= backslashes - 1) {
        const uint64_t first = backslashes & -backslashes;
        *pending = first >> 63;
        escaped |= first << 1;
        backslashes &= ~(first << 1);
    }
    return escaped;
}

/* Bit i is set if an odd number of bits up to i are. */
static inline uint64_t between_pairs(uint64_t quotes)
{
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

SCAN_HOT JsonFrame json_frame(Str text, JsonEnds *ends)
{
    JsonNest nest;
    nest.depth = ends->count = 0;
    uint64_t pending = 0, in_string = 0;
    size_t whole = 0;
    for (size_t at = 0; at < text.n; at += SCAN_WIDTH) {
        const char *bytes = text.p + at;
        const uint64_t valid = scan_first(text.n - at);
        const uint64_t quotes =
            scan_byte(bytes, '"') & ~escaped_bytes(scan_byte(bytes, '\\') & valid, &pending);
        in_string = between_pairs(quotes) ^ (0 - (in_string >> 63));
        const uint64_t breaks = scan_byte(bytes, '\n') & in_string & valid;
        uint64_t brackets = scan_match(bytes, '{', '}', '}') | scan_match(bytes, '[', ']', ']');
        RESERVE(ends->each, ends->capacity, ends->count + SCAN_WIDTH + 1);
        for (brackets &= ~in_string & valid & (breaks - 1) & ~breaks; brackets;
             brackets &= brackets - 1) {
            const size_t past = at + scan_lowest(brackets) + 1, depth = nest.depth;
            if (!depth && text.p[past - 1] == ']')
                return (JsonFrame){past - 1, past, NULL};
            const char *fault = json_nest(&nest, text.p[past - 1]);
            if (fault)
                return (JsonFrame){whole, past - 1, fault};
            whole = nest.depth ? whole : past;
            ends->each[ends->count] = (uint32_t)past;
            ends->count += depth == 2 && nest.depth == 1;
        }
        if (breaks)
            return (JsonFrame){whole, at + scan_lowest(breaks),
                               "a string does not end on its line: look for an unescaped quote"};
    }
    return (JsonFrame){whole, 0, NULL};
}
