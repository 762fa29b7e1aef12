/* Str: a view of bytes that someone else owns. It is not NUL-terminated; print it with
 * printf("%.*s", STR_ARG(s)). "Fold" functions ignore ASCII letter case. */
#ifndef LIB_BASE_STR_H
#define LIB_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *p;
    size_t n;
} Str;

// clang-format off
#define STR_INIT(literal) {"" literal, sizeof(literal) - 1}
// clang-format on
#define STR(literal) ((Str)STR_INIT(literal))
#define STR_ARG(s) (int)(s).n, (s).p
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool is_letter(char c)
{
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline Str str_of(const char *text)
{
    return (Str){text, strlen(text)};
}

static inline bool str_equal(Str a, Str b)
{
    return a.n == b.n && (a.n == 0 || memcmp(a.p, b.p, a.n) == 0);
}

static inline bool str_is(Str s, const char *text)
{
    return str_equal(s, str_of(text));
}

/* The first `n` bytes, and what follows them. Both stop at the end of `s`. */
static inline Str str_head(Str s, size_t n)
{
    return (Str){s.p, n < s.n ? n : s.n};
}

static inline Str str_from(Str s, size_t n)
{
    n = n < s.n ? n : s.n;
    return n ? (Str){s.p + n, s.n - n} : s;
}

static inline bool str_starts(Str s, const char *prefix)
{
    return str_is(str_head(s, strlen(prefix)), prefix);
}

static inline bool str_ends(Str s, const char *suffix)
{
    return s.n >= strlen(suffix) && str_is(str_from(s, s.n - strlen(suffix)), suffix);
}

/* Takes `prefix` off the front if it is there. */
static inline bool str_skip(Str *s, const char *prefix)
{
    const bool found = str_starts(*s, prefix);
    *s = str_from(*s, found ? strlen(prefix) : 0);
    return found;
}

static inline Str str_trim(Str s)
{
    while (s.n && is_blank(s.p[s.n - 1]))
        s.n--;
    while (s.n && is_blank(*s.p))
        s = str_from(s, 1);
    return s;
}

bool str_equal_fold(Str a, Str b);
bool str_is_fold(Str s, const char *text);
bool str_starts_fold(Str s, const char *prefix);

/* The offset of the first `needle`, or s.n. */
size_t str_find(Str s, const char *needle);
bool str_contains(Str s, const char *needle);

/* Takes everything up to the first `separator` (or all) off `*rest`, and drops the separator. */
Str str_cut(Str *rest, char separator);
/* Takes the next line off `*rest`, without its LF or CRLF. */
Str str_line(Str *rest);
/* Takes the next blank-separated word off `*rest`; empty when there is none. */
Str str_word(Str *rest);

/* What follows the last slash, or all. */
Str path_name(Str path);

/* Whether `word` is one of the space-separated `words`. */
bool str_among(Str word, const char *words);

int str_compare(Str a, Str b);
/* As people order names: "gpu 2" before "gpu 10". Zero only for equal bytes. */
int str_compare_natural(Str a, Str b);

/* At most the first 60 bytes, for quoting input in a message. */
Str str_excerpt(Str s);

#endif
