#include "lib/base/date.h"

#include <stdio.h>
#include <time.h>

static const char *parse_any(const char *text, const char *const *formats, struct tm *fields)
{
    for (; *formats; formats++) {
        struct tm tried = *fields;
        const char *rest = strptime(text, *formats, &tried);
        if (rest) {
            *fields = tried;
            return rest;
        }
    }
    return NULL;
}

/* Besides the year first, what spreadsheets write and can be read only one way: 28.12.2026,
 * 28-Dec-26, Dec 28, 2026 and 12/28/2026, but not 1/4/2027. */
static const char *parse_day(const char *text, struct tm *fields)
{
    static const char *const year_first[] = {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", NULL};
    static const char *const year_last[] = {"%d.%m.%Y",  "%d-%b-%Y", "%d %b %Y",
                                            "%b %d, %Y", "%d/%m/%Y", NULL};
    if (strspn(text, "0123456789") == 4)
        return parse_any(text, year_first, fields);
    struct tm other = {0};
    const char *rest = parse_any(text, year_last, fields),
               *month_first = strptime(text, "%m/%d/%Y", &other);
    if (rest && month_first && other.tm_mon != fields->tm_mon)
        return NULL;
    *fields = month_first ? other : *fields;
    rest = month_first ? month_first : rest;
    return rest && fields->tm_year >= 70 ? rest : strptime(text, "%d-%b-%y", fields);
}

bool date_parse(Str text, int64_t *seconds)
{
    static const char *const times[] = {" %I:%M:%S %p", " %I:%M %p", "T%H:%M:%S", " %H:%M:%S",
                                        "T%H:%M",       " %H:%M",    "",          NULL};
    static const char *const zones[] = {" %z", " UTC", "", NULL};
    char copy[64] = "";
    if (text.n < 8 || text.n >= sizeof copy || memchr(text.p, '\0', text.n))
        return false;
    memcpy(copy, text.p, text.n);
    struct tm fields = {0};
    const char *rest = parse_day(copy, &fields);
    if (!rest)
        return false;
    rest = parse_any(rest, times, &fields);
    rest += *rest == '.' ? 1 + strspn(rest + 1, "0123456789") : 0;
    rest = parse_any(rest, zones, &fields);
    const long offset = fields.tm_gmtoff;
    const int day = fields.tm_mday;
    *seconds = (int64_t)timegm(&fields) - offset;
    return !*rest && fields.tm_mday == day;
}

bool date_parse_ms(Str text, int64_t *milliseconds)
{
    if (!date_parse(text, milliseconds))
        return false;
    Str fraction = str_from(text, str_find(text, ":"));
    str_cut(&fraction, '.');
    for (size_t i = 0; i < 3; i++) {
        const bool has_digit = fraction.n && is_digit(*fraction.p);
        *milliseconds = *milliseconds * 10 + (has_digit ? *fraction.p - '0' : 0);
        fraction = str_from(fraction, has_digit);
    }
    return true;
}

Figure date_text(int64_t seconds)
{
    Figure text = {{0}, 0};
    struct tm fields;
    if (gmtime_r(&(time_t){(time_t)seconds}, &fields))
        text.n = (uint8_t)strftime(text.text, sizeof text.text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return text;
}

Figure date_text_ms(int64_t milliseconds)
{
    const int fraction = (int)((milliseconds % 1000 + 1000) % 1000);
    Figure text = date_text((milliseconds - fraction) / 1000);
    if (fraction && text.n)
        text.n +=
            (uint8_t)(snprintf(text.text + text.n - 1, sizeof ".123Z", ".%03dZ", fraction) - 1);
    return text;
}
