#include "tools/svgtrace/events/spool.h"

#include "lib/base/message.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { HELD_IN_MEMORY = 4 << 20, READ_SIZE = 256 << 10 };

static const char *folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static _Noreturn void give_up(void)
{
    die("cannot use a temporary file in %s: %s; point TMPDIR at a folder with room", folder(),
        strerror(errno));
}

static FILE *open_nameless(void)
{
    Buf path = {0};
    buf_printf(&path, "%s/svgtrace.XXXXXX", folder());
    buf_text(&path);
    const int descriptor = mkstemp(path.p);
    FILE *file = descriptor < 0 || unlink(path.p) != 0 ? NULL : fdopen(descriptor, "w+");
    if (!file)
        give_up();
    buf_free(&path);
    return file;
}

static void spill(Spool *spool)
{
    if (!spool->file)
        spool->file = open_nameless();
    if (fwrite(spool->bytes.p, 1, spool->bytes.n, spool->file) != spool->bytes.n)
        give_up();
    spool->bytes.n = 0;
}

void spool_write(Spool *spool, Str bytes)
{
    buf_add(&spool->bytes, bytes);
    if (spool->bytes.n > (spool->file ? READ_SIZE : HELD_IN_MEMORY))
        spill(spool);
}

void spool_rewind(Spool *spool)
{
    if (!spool->file)
        return;
    spill(spool);
    if (fseek(spool->file, 0, SEEK_SET) != 0)
        give_up();
}

Str spool_read(Spool *spool, size_t size)
{
    Buf *bytes = &spool->bytes;
    if (spool->file && bytes->n - spool->taken < size) {
        bytes->n -= spool->taken;
        memmove(bytes->p, bytes->p + spool->taken, bytes->n);
        spool->taken = 0;
        char *room = buf_room(bytes, size + READ_SIZE);
        bytes->n += fread(room, 1, size + READ_SIZE, spool->file);
        if (ferror(spool->file))
            give_up();
    }
    const Str taken = str_head(str_from(buf_str(bytes), spool->taken), size);
    spool->taken += taken.n;
    return taken;
}

void spool_free(Spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    buf_free(&spool->bytes);
}
