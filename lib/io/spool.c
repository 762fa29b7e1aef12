#include "lib/io/spool.h"

#include "lib/base/message.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { HELD_IN_MEMORY = 4 << 20, WINDOW = 256 << 10 };

static const char *folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static void require(bool done)
{
    if (!done)
        die("cannot use a temporary file in %s: %s; point TMPDIR at a folder with room", folder(),
            strerror(errno));
}

static void save_window(Spool *spool)
{
    if (!spool->descriptor) {
        Buf path = {0};
        buf_printf(&path, "%s/%s.XXXXXX", folder(), tool_name);
        spool->descriptor = mkstemp(path.p);
        require(spool->descriptor > 0 && unlink(path.p) == 0);
        buf_free(&path);
    }
    for (Str rest = buf_str(&spool->window); rest.n;) {
        const ssize_t n = write(spool->descriptor, rest.p, rest.n);
        require(n > 0);
        rest = str_from(rest, (size_t)n);
    }
    spool->window_at += spool->window.n;
    spool->window.n = 0;
    spool->unsaved = false;
}

uint64_t spool_append(Spool *spool, Str bytes)
{
    uint64_t offset;
#pragma omp critical(spool)
    {
        offset = spool->size;
        spool->size += bytes.n;
        spool->unsaved = true;
        buf_add(&spool->window, bytes);
        if (spool->window.n > (spool->descriptor ? WINDOW : HELD_IN_MEMORY))
            save_window(spool);
    }
    return offset;
}

Str spool_fetch(Spool *spool, uint64_t offset, size_t size)
{
    Buf *window = &spool->window;
    const uint64_t end = offset + size < spool->size ? offset + size : spool->size;
    if (offset >= end)
        return STR("");
    if (offset < spool->window_at || end > spool->window_at + window->n) {
        if (spool->unsaved)
            save_window(spool);
        window->n = 0;
        const size_t wanted = size + WINDOW;
        const ssize_t n = pread(spool->descriptor, buf_room(window, wanted), wanted, (off_t)offset);
        require(n >= (ssize_t)(end - offset));
        window->n = (size_t)n;
        spool->window_at = offset;
    }
    return (Str){window->p + (offset - spool->window_at), (size_t)(end - offset)};
}
