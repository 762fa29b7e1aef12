/* A small JSON tokenizer in two parts. json_frame() finds whole objects by their brackets alone,
 * 64 bytes at a time. json_member() then walks one object, and steps over what is nested in it.
 * All text needs a scan's slack (see scan.h), and all results point into it. */
#ifndef LIB_IO_JSON_H
#define LIB_IO_JSON_H

#include "lib/base/buf.h"

enum { JSON_DEPTH_LIMIT = 1000 };

/* Where the arrays and objects end that are values in the framed objects. The caller frees `each`.
 */
typedef struct {
    uint32_t *each;
    size_t count, capacity;
} JsonEnds;

typedef struct {
    size_t whole;      /* bytes up to the end of the last whole object */
    size_t stop;       /* just past the ']' that closes the array, or 0; or where the fault is */
    const char *fault; /* or NULL */
} JsonFrame;

/* `text` starts between two elements of an array. */
JsonFrame json_frame(Str text, JsonEnds *ends);

/* The brackets that are open, innermost last. */
typedef struct {
    size_t depth;
    char closers[JSON_DEPTH_LIMIT];
} JsonNest;

/* Takes one of {}[]. Returns what is wrong with it, or NULL. */
static inline const char *json_nest(JsonNest *nest, char bracket)
{
    if (bracket != '{' && bracket != '[')
        return nest->depth && nest->closers[--nest->depth] == bracket ? NULL
                                                                      : "the brackets do not match";
    if (nest->depth == JSON_DEPTH_LIMIT)
        return "the JSON is nested deeper than the limit of 1000 levels";
    nest->closers[nest->depth++] = (char)(bracket + 2);
    return NULL;
}

typedef enum { JSON_ABSENT, JSON_STRING, JSON_BARE, JSON_NESTED } JsonType;

typedef struct {
    Str text; /* a string's is still escaped, and without its quotes */
    JsonType type;
    bool escaped;
} JsonValue;

/* A place in framed text. */
typedef struct {
    const char *at, *end;
    const char *base;     /* what `ends` count from */
    const uint32_t *ends; /* from json_frame(); NULL inside a nested value */
    bool first, bad;
} JsonCursor;

/* Moves into the next object, over commas. False at the end, or with `bad` set. */
bool json_object(JsonCursor *cursor);
/* False after the object's last member, or with `bad` set. */
bool json_member(JsonCursor *cursor, Str *key, JsonValue *value);
/* The member of a nested object; absent if there is none. */
JsonValue json_find(JsonValue object, const char *key);

Str json_unescape(Str escaped, Buf *scratch);

/* The text of a string, number or word. It may lie in `scratch`. */
static inline Str json_text(JsonValue value, Buf *scratch)
{
    if (value.type == JSON_ABSENT || value.type == JSON_NESTED)
        return STR("");
    return value.escaped ? json_unescape(value.text, scratch) : value.text;
}

#endif
