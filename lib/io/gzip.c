#include "lib/io/gzip.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

#include <endian.h>
#include <pthread.h>
#define ZLIB_CONST
#include <zlib.h>

/* zlib's greedy matcher, let to take matches as long as a row. On tables it packs as well as level
 * 4 does, in three quarters of the time. */
enum { LEVEL = 3, GOOD_MATCH = 4, LONGEST_INDEXED = 64, LONGEST_MATCH = 258, MATCHES_TRIED = 12 };
enum { GZIP_WINDOW = MAX_WBITS + 16, MARK_AT = GZIP_HEADER - 4, OS_UNIX = 3 };

size_t gzip_marked_size(Str packed)
{
    static const char extra[] = "\10\0FK\4"; /* its length, its name, and the length of its value */
    if (packed.n < GZIP_HEADER || !str_starts(packed, "\x1f\x8b\x08\x04") ||
        memcmp(packed.p + MARK_AT - sizeof extra, extra, sizeof extra) != 0)
        return 0;
    uint32_t mark;
    memcpy(&mark, packed.p + MARK_AT, sizeof mark);
    return le32toh(mark) <= 2 * GZIP_MEMBER ? le32toh(mark) : 0;
}

bool gzip_unpack(Str member, char *to, size_t *size)
{
    z_stream stream = {
        .next_in = (const Bytef *)member.p, .avail_in = (uInt)member.n, .avail_out = GZIP_MEMBER};
    stream.next_out = (Bytef *)to;
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        die("out of memory");
    const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_in;
    inflateEnd(&stream);
    *size = whole ? stream.total_out : 0;
    return whole;
}

typedef struct {
    Buf text, packed;
    pthread_t thread;
    bool threaded; /* `thread` is packing it */
} Member;

struct Packer {
    void (*write)(void *sink, Str bytes);
    void *sink;
    size_t count, filling;
    Member members[]; /* a ring, in which the oldest follows the one being filled */
};

static void *pack(void *argument)
{
    Member *member = argument;
    Bytef extra[] = {'F', 'K', 4, 0, 0, 0, 0, 0};
    gz_header header = {.os = OS_UNIX, .extra = extra, .extra_len = sizeof extra};
    z_stream stream = {.next_in = (const Bytef *)member->text.p, .avail_in = (uInt)member->text.n};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY))
        die("out of memory");
    deflateTune(&stream, GOOD_MATCH, LONGEST_INDEXED, LONGEST_MATCH, MATCHES_TRIED);
    deflateSetHeader(&stream, &header);
    stream.avail_out = (uInt)deflateBound(&stream, member->text.n);
    stream.next_out = (Bytef *)buf_room(&member->packed, stream.avail_out);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    const uint32_t mark = htole32((uint32_t)stream.total_out);
    memcpy(member->packed.p + MARK_AT, &mark, sizeof mark);
    member->packed.n = stream.total_out;
    member->text.n = 0;
    return NULL;
}

static void write_out(const Packer *packer, Member *member)
{
    if (member->threaded)
        pthread_join(member->thread, NULL);
    packer->write(packer->sink, buf_str(&member->packed));
    member->threaded = false;
    member->packed.n = 0;
}

/* Packs the member being filled, and frees the next by writing it out. */
static void advance(Packer *packer, bool on_thread)
{
    Member *member = &packer->members[packer->filling];
    member->threaded = on_thread && pthread_create(&member->thread, NULL, pack, member) == 0;
    if (!member->threaded)
        pack(member);
    packer->filling = (packer->filling + 1) % packer->count;
    write_out(packer, &packer->members[packer->filling]);
}

Packer *packer_open(size_t threads, void (*write)(void *sink, Str bytes), void *sink)
{
    /* Twice as many as threads, so that none idles while the oldest is waited for. */
    const size_t count = threads > 1 ? 2 * threads : 1;
    Packer *packer = allocate(1, sizeof *packer + count * sizeof(Member));
    packer->write = write;
    packer->sink = sink;
    packer->count = count;
    return packer;
}

void packer_add(Packer *packer, Str text)
{
    while (text.n) {
        Buf *filling = &packer->members[packer->filling].text;
        const Str piece = str_head(text, GZIP_MEMBER - filling->n);
        buf_add(filling, piece);
        text = str_from(text, piece.n);
        if (filling->n == GZIP_MEMBER)
            advance(packer, packer->count > 1);
    }
}

void packer_close(Packer *packer)
{
    if (packer->members[packer->filling].text.n)
        advance(packer, false);
    advance(packer, false);
    for (size_t i = 0; i < packer->count; i++) {
        Member *member = &packer->members[(packer->filling + i) % packer->count];
        write_out(packer, member);
        buf_free(&member->text);
        buf_free(&member->packed);
    }
    free(packer);
}
