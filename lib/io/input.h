/* Input: the bytes of a file or of standard input, gunzipped if need be and without a BOM.
 * What a reader sees never depends on how a pipe delivered it.
 *
 * Read it by lines, whole, or in parallel through blocks.h or table.h. A Str from here lasts until
 * the next call that reads. A read that fails reports why and sets `failed`. */
#ifndef LIB_IO_INPUT_H
#define LIB_IO_INPUT_H

#include "lib/base/buf.h"

enum {
    INPUT_BLOCK = 256 * 1024,
    LINE_LIMIT = 8 * 1024 * 1024, /* bytes in one line or record */
};

typedef struct {
    const char *name;  /* for messages and the source column; "stdin" for standard input */
    uint64_t line;     /* the line that input_line() gave last, from 1 */
    bool unterminated; /* that line had no line end: the file may be cut off */
    bool failed;
    bool foreign; /* it failed for being xz, tar, UTF-16 or the like, and may be sound */
    /* The rest is private. */
    struct Source *source;
    Buf ahead;
    size_t taken;
    bool drained, carriage_returns;
} Input;

/* "-" is standard input. `path` must outlive the Input. Reports a failure; close it either way. */
bool input_open(Input *input, const char *path);
/* The same on bytes that the caller keeps, for tests. */
bool input_open_memory(Input *input, const char *name, Str bytes);
void input_close(Input *input);

/* What has been read ahead. After opening, that is the first INPUT_BLOCK bytes or all. */
Str input_head(const Input *input);
/* Reads ahead until input_head() holds `size` bytes or the rest of the input. */
Str input_peek(Input *input, size_t size);
/* Whether input_head() is all that is left. */
bool input_ends_in_head(const Input *input);
/* Whether reading mostly waits for another program: plain text from a pipe. */
bool input_waits(const Input *input);

/* The next line without its LF or CRLF. False at the end and on failure. */
bool input_line(Input *input, Str *line);
/* All the rest, refusing more than `limit` bytes. */
bool input_all(Input *input, size_t limit, Str *text);
/* Puts up to INPUT_BLOCK bytes at `to`, and returns how many. If what comes next is a gzip member
 * that another thread can inflate, it goes into `*member` instead, unless that is NULL. */
size_t input_take(Input *input, char *to, Buf *member);
/* Inflates such a member, on any thread. */
bool input_unpack(const Input *input, Str member, char *to, size_t *size);
/* Whether all has been taken. */
static inline bool input_ended(const Input *input)
{
    return input->drained && input->taken == input->ahead.n;
}

/* Reports a line past LINE_LIMIT. Returns false. */
bool fail_long_line(const char *source, uint64_t line);

#endif
