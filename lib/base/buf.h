/* Buf: growing text that owns its bytes. Start from {0}; set n = 0 to reuse it. Appending may move
 * the bytes. There are always SCAN_WIDTH readable bytes past the end. */
#ifndef LIB_BASE_BUF_H
#define LIB_BASE_BUF_H

#include "lib/base/scan.h"

#include <stdarg.h>

typedef struct {
    char *p;
    size_t n, capacity;
} Buf;

void buf_grow(Buf *buf, size_t more);

/* Where `more` bytes may be written; add to `n` what was. */
static inline char *buf_room(Buf *buf, size_t more)
{
    if (!buf->p || buf->n + more + SCAN_WIDTH > buf->capacity)
        buf_grow(buf, more);
    return buf->p + buf->n;
}

/* memcpy for text that is nearly always short. Returns the end of the copy. */
static inline char *copy_text(char *to, Str text)
{
    const size_t n = text.n;
    if (n > 16) {
        memcpy(to, text.p, n);
    } else if (n >= 8) {
        memcpy(to, text.p, 8);
        memcpy(to + n - 8, text.p + n - 8, 8);
    } else if (n >= 4) {
        memcpy(to, text.p, 4);
        memcpy(to + n - 4, text.p + n - 4, 4);
    } else if (n) {
        to[0] = text.p[0];
        to[n / 2] = text.p[n / 2];
        to[n - 1] = text.p[n - 1];
    }
    return to + n;
}

static inline void buf_add(Buf *buf, Str text)
{
    copy_text(buf_room(buf, text.n), text);
    buf->n += text.n;
}

static inline void buf_put(Buf *buf, const char *text)
{
    buf_add(buf, str_of(text));
}

static inline void buf_char(Buf *buf, char c)
{
    *buf_room(buf, 1) = c;
    buf->n++;
}

static inline Str buf_str(const Buf *buf)
{
    return (Str){buf->p ? buf->p : "", buf->n};
}

/* Replaces the contents, and returns them followed by a NUL. */
const char *buf_set(Buf *buf, Str text);
/* The contents followed by a NUL, which `n` does not count. */
const char *buf_text(Buf *buf);
void buf_repeat(Buf *buf, char c, size_t count);
void buf_printf(Buf *buf, const char *format, ...) PRINTF_LIKE(2);
void buf_vprintf(Buf *buf, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void buf_free(Buf *buf);

#endif
