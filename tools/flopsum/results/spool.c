#include "tools/flopsum/results/spool.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

#include <errno.h>

static _Noreturn void die_of_spool(void)
{
    die("cannot keep the rows in a temporary file: %s", strerror(errno));
}

void spool_add(Spool *spool, SpoolIndex *index, size_t file, uint64_t line, Str text)
{
    SpoolPiece piece = {line, 0, (uint32_t)file, (uint32_t)text.n};
#pragma omp critical(spool)
    {
        if (!spool->file)
            spool->file = tmpfile();
        if (!spool->file || fwrite(text.p, 1, text.n, spool->file) != text.n)
            die_of_spool();
        piece.offset = spool->size;
        spool->size += text.n;
    }
    RESERVE(index->each, index->capacity, index->count + 1);
    index->each[index->count++] = piece;
}

void spool_merge(SpoolIndex *into, const SpoolIndex *from)
{
    RESERVE(into->each, into->capacity, into->count + from->count);
    for (size_t i = 0; i < from->count; i++)
        into->each[into->count++] = from->each[i];
}

static int by_place(const void *left, const void *right)
{
    const SpoolPiece *a = left, *b = right;
    const int order = (a->file > b->file) - (a->file < b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

void spool_sort(SpoolIndex *index)
{
    if (index->count)
        qsort(index->each, index->count, sizeof *index->each, by_place);
}

void spool_read(const Spool *spool, const SpoolPiece *piece, Buf *text)
{
    text->n = 0;
    if (fseeko(spool->file, (off_t)piece->offset, SEEK_SET) != 0 ||
        fread(buf_room(text, piece->size), 1, piece->size, spool->file) != piece->size)
        die_of_spool();
    text->n = piece->size;
}

void spool_free(Spool *spool)
{
    if (spool->file)
        fclose(spool->file);
}
