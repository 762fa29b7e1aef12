#include "lib/base/buf.h"

#include "lib/base/memory.h"

#include <stdio.h>

void buf_grow(Buf *buf, size_t more)
{
    buf->p = grow(buf->p, &buf->capacity, buf->n + more + SCAN_WIDTH, 1);
}

const char *buf_set(Buf *buf, Str text)
{
    buf->n = 0;
    buf_add(buf, text);
    return buf_text(buf);
}

const char *buf_text(Buf *buf)
{
    *buf_room(buf, 1) = '\0';
    return buf->p;
}

void buf_repeat(Buf *buf, char c, size_t count)
{
    memset(buf_room(buf, count), c, count);
    buf->n += count;
}

void buf_vprintf(Buf *buf, const char *format, va_list arguments)
{
    enum { USUAL = 256 };
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(buf_room(buf, USUAL), USUAL, format, arguments);
    const size_t n = length > 0 ? (size_t)length : 0;
    if (n >= USUAL)
        vsnprintf(buf_room(buf, n + 1), n + 1, format, again);
    va_end(again);
    buf->n += n;
}

void buf_printf(Buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

void buf_free(Buf *buf)
{
    free(buf->p);
    *buf = (Buf){0};
}
