#include "lib/io/input.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "lib/io/gzip.h"
#include "lib/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { PACKED_BLOCK = 128 * 1024, PIPE_SIZE = 1024 * 1024 };
_Static_assert((size_t)GZIP_MEMBER <= INPUT_BLOCK, "a member must fit a block");

/* The bytes under an Input. */
typedef struct Source {
    int descriptor;
    Str pending; /* read and not yet used: the caller's memory, or the end of `raw` */
    Buf raw;
    uint64_t consumed;
    bool ended, gzipped, inside_member;
    bool needs_end; /* the last member was marked and had text, so another must follow */
    z_stream stream;
} Source;

static const char damaged[] = "the gzip stream is damaged, or other data follows it";

static void give_up(Input *input, Reason reason, const char *text)
{
    if (!input->failed)
        fail_as(reason, input->name, input->line, "%s", text);
    input->failed = input->drained = true;
}

static size_t read_descriptor(Input *input, char *to, size_t size)
{
    Source *source = input->source;
    size_t got = 0;
    while (got < size && !source->ended) {
        const ssize_t n = read(source->descriptor, to + got, size - got);
        if (n < 0 && errno == EINTR)
            continue;
        if (n < 0)
            give_up(input, REASON_UNREADABLE,
                    errno == EISDIR ? "is a folder: name the files in it" : strerror(errno));
        source->ended = n <= 0;
        got += n > 0 ? (size_t)n : 0;
    }
    source->consumed += got;
    struct stat file;
    if (source->ended || !progress_due() || fstat(source->descriptor, &file) != 0)
        return got;
    const double done = (double)source->consumed;
    if (S_ISREG(file.st_mode) && file.st_size)
        progress_show("%s: %.0f%%", input->name, 100 * done / (double)file.st_size);
    else
        progress_show("%s: %.0f MB", input->name, done / 1e6);
    return got;
}

/* The pending bytes: `size` or more, unless the input ends first. */
static Str peek_raw(Input *input, size_t size)
{
    Source *source = input->source;
    Buf *raw = &source->raw;
    if (source->pending.n < size && !source->ended) {
        raw->n = source->pending.n;
        if (raw->n)
            memmove(raw->p, source->pending.p, raw->n);
        const size_t more = source->gzipped && size < PACKED_BLOCK ? PACKED_BLOCK : size;
        const size_t got = read_descriptor(input, buf_room(raw, more), more);
        raw->n += got;
        source->pending = buf_str(raw);
    }
    return source->pending;
}

static size_t read_plain(Input *input, char *to, size_t size)
{
    Source *source = input->source;
    size_t got = (size_t)(copy_text(to, str_head(source->pending, size)) - to);
    source->pending = str_from(source->pending, got);
    got += read_descriptor(input, to + got, size - got);
    input->drained |= got < size;
    return got;
}

/* The size of the marked member that comes next, or 0. */
static size_t next_marked(Input *input)
{
    const Source *source = input->source;
    return source->gzipped && !source->inside_member
               ? gzip_marked_size(peek_raw(input, GZIP_HEADER))
               : 0;
}

/* A marked member this small is the empty one that ends a file. */
static bool has_text(size_t marked_size)
{
    enum { EMPTY_DEFLATE = 2, TRAILER = 8 };
    return marked_size > GZIP_HEADER + EMPTY_DEFLATE + TRAILER;
}

/* Stops short before a marked member, so that input_take() can hand that on whole.
 * gzread() would drop whatever follows the last member in silence, so this drives inflate(). */
static size_t read_packed(Input *input, char *to, size_t size)
{
    Source *source = input->source;
    z_stream *stream = &source->stream;
    stream->next_out = (Bytef *)to;
    stream->avail_out = (uInt)size;
    while (stream->avail_out && !input->drained) {
        const size_t marked = next_marked(input);
        if (has_text(marked) && stream->avail_out < size)
            break;
        const Str packed = str_head(peek_raw(input, 1), PACKED_BLOCK);
        if (!source->inside_member) {
            if (packed.n && !*packed.p) { /* padding from tape or tar */
                source->pending = str_from(source->pending, 1);
                continue;
            }
            input->drained |= !packed.n && !source->needs_end;
            source->needs_end = has_text(marked);
        }
        stream->next_in = (const Bytef *)packed.p;
        stream->avail_in = (uInt)packed.n;
        const int status = input->drained ? Z_STREAM_END : inflate(stream, Z_NO_FLUSH);
        source->pending = str_from(source->pending, packed.n - stream->avail_in);
        source->inside_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status == Z_MEM_ERROR)
            die("out of memory");
        else if (status == Z_BUF_ERROR)
            give_up(input, REASON_CUT_OFF, "the gzip stream is cut off: copy the file again");
        else if (status != Z_OK)
            give_up(input, REASON_UNREADABLE, damaged);
    }
    return size - stream->avail_out;
}

static void turn_carriage_returns(char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(text[i] == '\r' ? '\n' : text[i]);
}

static size_t pull(Input *input, char *to, size_t size)
{
    if (input->drained)
        return 0;
    const size_t got = (input->source->gzipped ? read_packed : read_plain)(input, to, size);
    if (input->carriage_returns)
        turn_carriage_returns(to, got);
    return got;
}

Str input_head(const Input *input)
{
    return str_from(buf_str(&input->ahead), input->taken);
}

bool input_ends_in_head(const Input *input)
{
    return input->drained;
}

bool input_waits(const Input *input)
{
    const Source *source = input->source;
    struct stat file;
    return !source->gzipped && fstat(source->descriptor, &file) == 0 && !S_ISREG(file.st_mode);
}

Str input_peek(Input *input, size_t size)
{
    Buf *ahead = &input->ahead;
    while (input_head(input).n < size && !input->drained) {
        if (input->taken) {
            ahead->n -= input->taken;
            memmove(ahead->p, ahead->p + input->taken, ahead->n);
            input->taken = 0;
        }
        const size_t got = pull(input, buf_room(ahead, INPUT_BLOCK), INPUT_BLOCK);
        ahead->n += got;
    }
    return input_head(input);
}

/* A spreadsheet's "CSV (Macintosh)" ends its lines in CR alone, but keeps LF within quotes. */
static bool ends_lines_in_cr(Str head)
{
    if (!str_contains(str_head(head, str_find(head, "\n")), "\r"))
        return false;
    size_t lone_returns = 0, feeds = 0;
    for (size_t i = 0; i < head.n; i++) {
        lone_returns += head.p[i] == '\r' && (i + 1 == head.n || head.p[i + 1] != '\n');
        feeds += head.p[i] == '\n';
    }
    return lone_returns > feeds;
}

/* What to do with a file that is not text, or NULL. */
static const char *advice_for(Str head)
{
    static const struct {
        size_t at;
        Str magic;
        const char *advice;
    } kinds[] = {
        {0, STR_INIT("\xff\xfe"), "is UTF-16: save it as UTF-8, or use iconv -f UTF-16 -t UTF-8"},
        {0, STR_INIT("\xfe\xff"), "is UTF-16: save it as UTF-8, or use iconv -f UTF-16 -t UTF-8"},
        {0, STR_INIT("\x1f\x8b"), "is gzipped twice: pipe it in from zcat FILE"},
        {0, STR_INIT("\3757zXZ"), "is packed with xz: pipe it in from xzcat FILE"},
        {4, STR_INIT("1AY&SY"), "is packed with bzip2: pipe it in from bzcat FILE"},
        {0, STR_INIT("\x28\xb5\x2f\xfd"), "is packed with zstd: pipe it in from zstdcat FILE"},
        {0, STR_INIT("\x04\x22\x4d\x18"), "is packed with lz4: pipe it in from lz4cat FILE"},
        {0, STR_INIT("PK\3\4"),
         "is a zip file: pipe it in from unzip -p FILE NAME, or save a spreadsheet as CSV"},
        {257, STR_INIT("ustar\0"), "is a tar file: pipe it in from tar xOf FILE NAME"},
        {257, STR_INIT("ustar  \0"), "is a tar file: pipe it in from tar xOf FILE NAME"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_equal(str_head(str_from(head, kinds[i].at), kinds[i].magic.n), kinds[i].magic))
            return kinds[i].advice;
    return NULL;
}

static bool start(Input *input, int descriptor, Str memory)
{
    Source *source = input->source = allocate(1, sizeof *source);
    *source = (Source){.descriptor = descriptor, .pending = memory, .ended = descriptor < 0};
#ifdef F_SETPIPE_SZ
    if (descriptor == STDIN_FILENO) /* A larger pipe means fewer wake-ups. */
        fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    enum { FIRST_READ = 4096 };
    source->gzipped = str_starts(peek_raw(input, FIRST_READ), "\x1f\x8b");
    if (source->gzipped && inflateInit2(&source->stream, MAX_WBITS + 16) != Z_OK)
        die("out of memory");
    const Str head = input_peek(input, INPUT_BLOCK);
    const char *advice = advice_for(head);
    input->foreign = advice != NULL;
    if (advice)
        give_up(input, REASON_UNREADABLE, advice);
    input->carriage_returns = ends_lines_in_cr(head);
    if (input->carriage_returns)
        turn_carriage_returns(input->ahead.p, head.n);
    input->taken = str_starts(head, "\xef\xbb\xbf") ? 3 : 0;
    return !input->failed;
}

bool input_open(Input *input, const char *path)
{
    const bool standard = strcmp(path, "-") == 0;
    *input = (Input){.name = standard ? "stdin" : path};
    const int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        output_spare(descriptor);
        return start(input, descriptor, STR(""));
    }
    input->failed = input->drained = true;
    return fail_as(REASON_UNREADABLE, path, 0, "%s", strerror(errno));
}

bool input_open_memory(Input *input, const char *name, Str bytes)
{
    *input = (Input){.name = name};
    return start(input, -1, bytes);
}

void input_close(Input *input)
{
    Source *source = input->source;
    if (source) {
        if (source->gzipped)
            inflateEnd(&source->stream);
        if (source->descriptor > STDIN_FILENO)
            close(source->descriptor);
        buf_free(&source->raw);
        free(source);
    }
    input->source = NULL;
    buf_free(&input->ahead);
    input->taken = 0;
}

bool fail_long_line(const char *source, uint64_t line)
{
    return fail_at(source, line, "a line or record is longer than the limit of %d MiB",
                   LINE_LIMIT >> 20);
}

bool input_line(Input *input, Str *line)
{
    Str rest = input_head(input);
    size_t searched = 0;
    const char *end;
    while (!(end = memchr(rest.p + searched, '\n', rest.n - searched)) && !input->drained) {
        if (rest.n > LINE_LIMIT) {
            input->failed = input->drained = true;
            return fail_long_line(input->name, input->line + 1);
        }
        searched = rest.n;
        rest = input_peek(input, rest.n + 1);
    }
    if (!rest.n || input->failed)
        return false;
    *line = (Str){rest.p, end ? (size_t)(end - rest.p) : rest.n};
    input->taken += line->n + (end != NULL);
    input->unterminated = !end;
    input->line++;
    while (line->n && line->p[line->n - 1] == '\r')
        line->n--;
    return true;
}

bool input_all(Input *input, size_t limit, Str *text)
{
    *text = input_peek(input, limit + 1);
    if (text->n > limit) {
        input->failed = true;
        fail_at(input->name, 0, "is larger than the limit of %zu MiB for this format", limit >> 20);
    }
    input->taken += text->n;
    return !input->failed;
}

size_t input_take(Input *input, char *to, Buf *member)
{
    const Str ahead = str_head(input_head(input), INPUT_BLOCK);
    const size_t marked = member && !ahead.n && !input->drained ? next_marked(input) : 0;
    if (marked && peek_raw(input, marked).n >= marked) {
        Source *source = input->source;
        buf_set(member, str_head(source->pending, marked));
        source->pending = str_from(source->pending, marked);
        source->needs_end = has_text(marked);
        return 0;
    }
    copy_text(to, ahead);
    input->taken += ahead.n;
    return ahead.n + (ahead.n < INPUT_BLOCK ? pull(input, to + ahead.n, INPUT_BLOCK - ahead.n) : 0);
}

bool input_unpack(const Input *input, Str member, char *to, size_t *size)
{
    const bool whole = gzip_unpack(member, to, size);
    if (input->carriage_returns)
        turn_carriage_returns(to, *size);
    return whole || fail_as(REASON_UNREADABLE, input->name, 0, "%s", damaged);
}
