#include "lib/io/json.h"

#include "lib/base/escape.h"

/* Framing has shown that every string and bracket in the text is closed, and that it ends outside
 * them all. So the loops within an object need not look for the end of the text. */

static inline const char *skip_blanks(const char *at)
{
    while ((unsigned char)*at <= ' ')
        at++;
    return at;
}

/* From just inside a string to its closing quote. */
static inline const char *string_end(const char *at, bool *escaped)
{
    for (;;) {
        const uint64_t stops = scan_match(at, '"', '\\', '\\');
        at += stops ? scan_lowest(stops) : SCAN_WIDTH;
        if (stops && *at == '"')
            return at;
        *escaped |= stops != 0;
        at += stops ? 2 : 0;
    }
}

static const char *nested_end(const char *at)
{
    size_t depth = 0;
    do {
        bool escaped = false;
        if (*at == '"')
            at = string_end(at + 1, &escaped);
        else if (*at == '\\')
            at += at[1] == '"' || at[1] == '\\';
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        at++;
    } while (depth);
    return at;
}

static inline bool is_bare_byte(char c)
{
    return is_digit(c) || c == '.' || is_letter(c) || c == '-' || c == '+';
}

static inline bool give_up(JsonCursor *cursor, const char *at)
{
    cursor->at = at;
    cursor->bad = true;
    return false;
}

bool json_object(JsonCursor *cursor)
{
    const char *at = cursor->at;
    while (at < cursor->end && (is_blank(*at) || *at == ','))
        at++;
    if (at == cursor->end)
        return false;
    cursor->at = at + 1;
    cursor->first = true;
    return *at == '{' || give_up(cursor, at);
}

bool json_member(JsonCursor *cursor, Str *key, JsonValue *value)
{
    const char *at = skip_blanks(cursor->at);
    if (*at == '}') {
        cursor->at = at + 1;
        return false;
    }
    if (!cursor->first && *at != ',')
        return give_up(cursor, at);
    at = skip_blanks(at + !cursor->first);
    cursor->first = false;
    if (*at != '"')
        return give_up(cursor, at);
    bool escaped = false;
    const char *end = string_end(++at, &escaped);
    *key = (Str){at, (size_t)(end - at)};
    at = skip_blanks(end + 1);
    if (*at != ':')
        return give_up(cursor, at);
    end = at = skip_blanks(at + 1);
    escaped = false;
    JsonType type = JSON_BARE;
    if (*at == '"') {
        type = JSON_STRING;
        end = string_end(++at, &escaped);
    } else if (*at == '{' || *at == '[') {
        type = JSON_NESTED;
        end = cursor->ends ? cursor->base + *cursor->ends++ : nested_end(at);
    } else {
        while (is_bare_byte(*end))
            end++;
        if (end == at)
            return give_up(cursor, at);
    }
    *value = (JsonValue){{at, (size_t)(end - at)}, type, escaped};
    cursor->at = end + (type == JSON_STRING);
    return true;
}

JsonValue json_find(JsonValue object, const char *key)
{
    JsonCursor cursor = {.at = object.text.p, .end = object.text.p};
    if (object.type == JSON_NESTED) {
        cursor.end += object.text.n;
        Str found;
        JsonValue value;
        for (bool more = json_object(&cursor); more && json_member(&cursor, &found, &value);)
            if (str_is(found, key))
                return value;
    }
    return (JsonValue){.type = JSON_ABSENT};
}

/* Takes the four digits of a \u escape off `*rest`. */
static uint32_t take_code(Str *rest)
{
    uint32_t code = 0;
    for (size_t i = 0; i < 4; i++) {
        const char c = (char)(i < rest->n ? to_lower(rest->p[i]) : ' ');
        if (!is_digit(c) && (c < 'a' || c > 'f'))
            return NOT_UTF8;
        code = code << 4 | (uint32_t)(is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    *rest = str_from(*rest, 4);
    return code;
}

static uint32_t take_character(Str *rest)
{
    const uint32_t high = take_code(rest);
    Str after = *rest;
    if (high >> 10 != 0xD800 >> 10 || !str_skip(&after, "\\u"))
        return high;
    const uint32_t low = take_code(&after);
    if (low >> 10 != 0xDC00 >> 10)
        return high;
    *rest = after;
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

Str json_unescape(Str escaped, Buf *scratch)
{
    static const char letters[] = "bfnrt\"\\/", meanings[] = "\b\f\n\r\t\"\\/";
    scratch->n = 0;
    for (buf_add(scratch, str_cut(&escaped, '\\')); escaped.n;
         buf_add(scratch, str_cut(&escaped, '\\'))) {
        const char *letter = memchr(letters, *escaped.p, sizeof letters - 1);
        if (str_skip(&escaped, "u")) {
            utf8_add(scratch, take_character(&escaped));
        } else if (letter) {
            buf_char(scratch, meanings[letter - letters]);
            escaped = str_from(escaped, 1);
        } else {
            buf_char(scratch, '\\');
        }
    }
    return buf_str(scratch);
}
