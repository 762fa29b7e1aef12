#include "lib/csv/columns.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

void snake_case(Buf *out, Str title)
{
    const size_t start = out->n;
    bool gap = false;
    for (size_t i = 0; i < title.n; i++) {
        const char c = title.p[i];
        if (!is_letter(c) && !is_digit(c) && c != '%' && !(c & 0x80)) {
            gap |= c != '\'';
            continue;
        }
        gap |= c == '%' ||
               (i && is_upper(c) && is_letter(title.p[i - 1]) && !is_upper(title.p[i - 1]));
        if (gap && out->n > start)
            buf_char(out, '_');
        if (c == '%')
            buf_put(out, "pct");
        else
            buf_char(out, to_lower(c));
        gap = c == '%';
    }
}

/* Whatever their case and underscores; but `times` counts, and is no time in seconds. */
static bool same_name(Str a, Str b)
{
    if (str_is(b, "time_s") && str_is_fold(a, "times"))
        return false;
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.n && a.p[i] == '_')
            i++;
        while (j < b.n && b.p[j] == '_')
            j++;
        if (i == a.n || j == b.n)
            return i == a.n && j == b.n;
        if (to_lower(a.p[i]) != to_lower(b.p[j]))
            return false;
    }
}

int names_find(Names names, Str name)
{
    for (size_t i = 0; i < names.count; i++)
        if (str_equal(names.name[i], name))
            return (int)i;
    for (size_t i = 0; i < names.count; i++)
        if (same_name(names.name[i], name))
            return (int)i;
    return NO_COLUMN;
}

int names_any(Names names, const char *choices)
{
    int column = NO_COLUMN;
    for (Str rest = str_of(choices); rest.n && column == NO_COLUMN;)
        column = names_find(names, str_word(&rest));
    return column;
}

static void names_list(Buf *out, Names names)
{
    for (size_t i = 0; i < names.count; i++) {
        buf_put(out, i ? ", " : "");
        buf_add(out, names.name[i]);
    }
}

static void add_escaped(Buf *extra, Str text)
{
    char *const start = buf_room(extra, 2 * text.n), *out = start;
    for (size_t i = 0; i < text.n; i++) {
        if (text.p[i] == '\\' || text.p[i] == ';' || text.p[i] == '=')
            *out++ = '\\';
        *out++ = text.p[i];
    }
    extra->n += (size_t)(out - start);
}

void extra_add(Buf *extra, Str key, Str value)
{
    if (extra->n)
        buf_char(extra, ';');
    add_escaped(extra, key);
    buf_char(extra, '=');
    add_escaped(extra, value);
}

static Str cut_unescaped(Str *rest, char separator)
{
    const char *found = rest->n ? memchr(rest->p, separator, rest->n) : NULL;
    size_t n = found ? (size_t)(found - rest->p) : rest->n;
    n = n && rest->p[n - 1] == '\\' ? 0 : n; /* it may be escaped, which only the start can tell */
    while (n < rest->n && rest->p[n] != separator)
        n += rest->p[n] == '\\' ? 2 : 1;
    const Str head = str_head(*rest, n);
    *rest = str_from(*rest, n + 1);
    return head;
}

bool extra_next(Str *extra, Str *key, Str *value)
{
    if (!extra->n)
        return false;
    *value = cut_unescaped(extra, ';');
    *key = cut_unescaped(value, '=');
    return true;
}

Str extra_unescape(Str escaped, Buf *scratch)
{
    if (!escaped.n || !memchr(escaped.p, '\\', escaped.n))
        return escaped;
    scratch->n = 0;
    for (size_t i = 0; i < escaped.n; i++) {
        i += escaped.p[i] == '\\' && i + 1 < escaped.n;
        buf_char(scratch, escaped.p[i]);
    }
    return buf_str(scratch);
}

bool extra_find(Str extra, Str key, Buf *scratch, Str *value)
{
    for (Str name, escaped; extra_next(&extra, &name, &escaped);) {
        if (same_name(name, key)) {
            *value = extra_unescape(escaped, scratch);
            return true;
        }
    }
    *value = STR("");
    return false;
}

Place place_of(Wanted *wanted, Names names)
{
    const int index = names_find(names, wanted->name), extra = names_index(names, "extra");
    if (index == NO_COLUMN)
        return (Place){wanted, extra, extra != NO_COLUMN};
    wanted->found = true;
    return (Place){wanted, index, false};
}

Str place_in_extra(Place place, Str extra, Buf *scratch)
{
    Str value;
    if (extra_find(extra, place.wanted->name, scratch, &value) && !place.wanted->found)
        place.wanted->found = true;
    return value;
}

bool wanted_check(const Wanted *wanted, Names names)
{
    if (wanted->found)
        return true;
    Buf list = {0};
    names_list(&list, names);
    fail("%s: there is no column '%.*s'; the columns are %s", wanted->option, STR_ARG(wanted->name),
         buf_text(&list));
    buf_free(&list);
    return false;
}

Wanted *wanted_list(Str list, const char *option, size_t *count)
{
    Wanted *wanted = allocate(list.n / 2 + 1, sizeof *wanted);
    for (*count = 0; list.n; ++*count) {
        wanted[*count].name = str_trim(str_cut(&list, ','));
        wanted[*count].option = option;
        if (!wanted[*count].name.n)
            die("%s: a column name is empty", option);
    }
    return wanted;
}
