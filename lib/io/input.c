#include "lib/io/input.h"

#include "lib/base/message.h"
#include "lib/io/output.h"
#include "lib/io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void turn_carriage_returns(char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(text[i] == '\r' ? '\n' : text[i]);
}

static size_t pull(Input *input, char *to, size_t size)
{
    if (input->drained)
        return 0;
    const size_t got = source_read(input->source, to, size);
    input->drained = got < size;
    if (input->carriage_returns)
        turn_carriage_returns(to, got);
    if (progress_due() && !input->drained)
        source_show_progress(input->source, input->name);
    if (source_fault(input->source)) {
        input->failed = input->drained = true;
        fail_as(str_contains(str_of(source_fault(input->source)), "cut off") ? REASON_CUT_OFF
                                                                             : REASON_UNREADABLE,
                input->name, input->line, "%s", source_fault(input->source));
    }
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
    return source_waits(input->source);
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

static bool start(Input *input, int descriptor, Str memory)
{
    input->source = source_open(descriptor, memory);
    const Str head = input_peek(input, INPUT_BLOCK);
    if (str_starts(head, "\xff\xfe") || str_starts(head, "\xfe\xff")) {
        input->failed = true;
        fail_as(REASON_UNREADABLE, input->name, 0,
                "is UTF-16: save it as UTF-8, or use iconv -f UTF-16 -t UTF-8");
    }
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
    if (input->source)
        source_close(input->source);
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

size_t input_read(Input *input, char *to, size_t size)
{
    const Str ahead = str_head(input_head(input), size);
    copy_text(to, ahead);
    input->taken += ahead.n;
    return ahead.n < size ? ahead.n + pull(input, to + ahead.n, size - ahead.n) : size;
}
