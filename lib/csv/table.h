/* The one reader of delimited tables, ours and vendors', however they were saved.
 *
 * It finds the header below any title or gutter, settles the separator and the decimal mark, drops
 * empty rows, comments and repeated headers, follows a new header in mid-stream, and checks the
 * shape of every row. It reads Markdown's tables, and drops the prose between them. Rows arrive in
 * batches, on several threads: see blocks.h. */
#ifndef LIB_CSV_TABLE_H
#define LIB_CSV_TABLE_H

#include "lib/csv/row.h"
#include "lib/io/blocks.h"

/* Whether a line is a header that the reader wants. `current` is the header in force, or NULL.
 * Below the first header, only lines with no number in them or a wrong cell count are tried. */
typedef bool HeaderTest(const Header *candidate, const Header *current);

typedef struct {
    HeaderTest *is_header; /* NULL: any of our own kinds */
    /* In order, once for each distinct header, which lasts until table_read() returns.
     * header->binding is `binding_size` zeroed bytes; header->memory can give more. */
    bool (*bind)(void *job, Header *header);
    size_t binding_size;
    /* In parallel, unless `in_order`. One batch has one header. */
    bool (*rows)(void *job, const Row *rows, size_t count, size_t worker);
    bool in_order;
    /* A repeated header is bound anew, so that the rows of tables joined with cat can be told
     * apart. */
    bool parts_apart;
    /* Optional. In order, after the rows of each block, which are still valid. */
    bool (*commit)(void *job, size_t worker);
    /* Optional. In order: true to drop a line with a wrong cell count as page furniture. */
    bool (*is_furniture)(void *job, const Header *header, Str line);
} TableReader;

bool table_read(Input *input, const TableReader *reader, void *job);

/* Looks for the first header in input_head(), to recognise a format. If true, header_free() it. */
bool table_peek(const Input *input, HeaderTest *is_header, Header *header);
bool table_recognise(const Input *input, HeaderTest *is_header);
/* Reports a line with more than COLUMN_LIMIT cells. It needs a scan's slack. */
bool within_column_limit(const char *source, uint64_t number, Str line);
/* The kind of our own table that the input holds, or NULL. */
const TableKind *table_peek_kind(const Input *input);

#endif
