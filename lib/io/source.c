#include "lib/io/source.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { PACKED_BLOCK = 128 * 1024, PIPE_SIZE = 1024 * 1024 };

struct Source {
    int descriptor;
    Str pending; /* memory, or bytes that were read to look for gzip */
    bool started, ended;
    uint64_t consumed;
    const char *fault;
    char *packed; /* gzip only */
    z_stream stream;
    bool inside_member;
};

Source *source_open(int descriptor, Str memory)
{
    Source *source = allocate(1, sizeof *source);
    source->descriptor = descriptor;
    source->pending = memory;
    source->ended = descriptor < 0;
#ifdef F_SETPIPE_SZ
    if (descriptor == STDIN_FILENO) /* A larger pipe means fewer wake-ups. */
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return source;
}

static size_t read_raw(Source *source, char *to, size_t size)
{
    const Str pending = str_head(source->pending, size);
    size_t got = (size_t)(copy_text(to, pending) - to);
    source->pending = str_from(source->pending, got);
    while (got < size && !source->ended) {
        const ssize_t n = read(source->descriptor, to + got, size - got);
        if (n < 0 && errno == EINTR)
            continue;
        if (n < 0)
            source->fault = errno == EISDIR ? "is a folder: name the files in it" : strerror(errno);
        source->ended = n <= 0;
        got += n > 0 ? (size_t)n : 0;
    }
    source->consumed += got;
    return got;
}

/* gzread() would drop whatever follows the last member in silence, so this drives inflate(). */
static size_t read_packed(Source *source, char *to, size_t size)
{
    z_stream *stream = &source->stream;
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)size;
    while (stream->avail_out && !source->fault) {
        if (!stream->avail_in) {
            stream->next_in = (const Bytef *)source->packed;
            stream->avail_in = (uInt)read_raw(source, source->packed, PACKED_BLOCK);
        }
        if (!stream->avail_in && !source->inside_member)
            break;
        if (!source->inside_member && *stream->next_in == 0) { /* padding from tape or tar */
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        const int status = inflate(stream, Z_NO_FLUSH);
        source->inside_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status == Z_MEM_ERROR)
            die("out of memory");
        else if (status != Z_OK && !source->fault)
            source->fault = status == Z_BUF_ERROR
                                ? "the gzip stream is cut off: copy the file again"
                                : "the gzip stream is damaged, or other data follows it";
    }
    return size - stream->avail_out;
}

size_t source_read(Source *source, char *to, size_t size)
{
    if (source->packed)
        return read_packed(source, to, size);
    if (source->started)
        return read_raw(source, to, size);
    source->started = true;
    const size_t first = size < PACKED_BLOCK ? size : PACKED_BLOCK;
    const size_t got = read_raw(source, to, first);
    if (!str_starts((Str){to, got}, "\x1f\x8b"))
        return got + read_raw(source, to + got, size - got);
    source->packed = memcpy(reallocate(NULL, PACKED_BLOCK, 1), to, got);
    source->stream.next_in = (const Bytef *)source->packed;
    source->stream.avail_in = (uInt)got;
    if (inflateInit2(&source->stream, MAX_WBITS + 16) != Z_OK)
        die("out of memory");
    return read_packed(source, to, size);
}

const char *source_fault(const Source *source)
{
    return source->fault;
}

bool source_waits(const Source *source)
{
    struct stat file;
    return !source->packed && fstat(source->descriptor, &file) == 0 && !S_ISREG(file.st_mode);
}

void source_show_progress(const Source *source, const char *name)
{
    struct stat file;
    const double done = (double)source->consumed;
    if (fstat(source->descriptor, &file) == 0 && S_ISREG(file.st_mode) && file.st_size)
        progress_show("%s: %.0f%%", name, 100 * done / (double)file.st_size);
    else
        progress_show("%s: %.0f MB", name, done / 1e6);
}

void source_close(Source *source)
{
    if (source->packed)
        inflateEnd(&source->stream);
    if (source->descriptor > STDIN_FILENO)
        close(source->descriptor);
    free(source->packed);
    free(source);
}
