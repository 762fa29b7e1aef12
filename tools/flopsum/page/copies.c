/* Finds the inputs that hold the same measurements: a log, its gzipped copy, its own tidy CSV.
 * Their tables differ only in `source`, or also in the tags that the CSV was given. */
#include "tools/flopsum/page/page.h"

#include "lib/tables/kinds.h"

#include <zlib.h>

typedef struct {
    uLong crc, adler, size;
} Digest;

typedef struct {
    const Item *item;
    Digest standard, others; /* of its kind's own columns but for `source`, and of all the rest */
    bool tidy;               /* the input is one of our own tables */
    Buf cells[2];
} Fingerprint;

static void digest_add(Digest *digest, Str bytes)
{
    digest->crc = crc32_z(digest->crc, (const Bytef *)bytes.p, bytes.n);
    digest->adler = adler32_z(digest->adler, (const Bytef *)bytes.p, bytes.n);
    digest->size += bytes.n;
}

static bool add_rows(void *job, const Row *rows, size_t count, size_t worker)
{
    (void)worker;
    Fingerprint *print = job;
    const Names names = rows->header->names, standard = rows->header->kind->columns;
    const size_t first = str_is(names.name[0], "source");
    size_t cut = first;
    while (cut < names.count && cut < standard.count &&
           str_equal(names.name[cut], standard.name[cut]))
        cut++;
    print->cells[0].n = print->cells[1].n = 0;
    for (const Row *row = rows; row < rows + count; row++)
        for (size_t i = first; i < names.count; i++)
            key_add(&print->cells[i >= cut], row_text(row, (int)i));
    /* Only its name says what a log without routines timed, so that name must agree too. */
    if (!print->standard.size && first && rows->header->kind == &results_table &&
        !row_text(rows, names_index(names, "function")).n) {
        const Str log = path_name(row_text(rows, 0));
        digest_add(&print->standard, str_head(log, log.n - 3 * str_ends(log, ".gz")));
    }
    digest_add(&print->standard, buf_str(&print->cells[0]));
    digest_add(&print->others, buf_str(&print->cells[1]));
    return true;
}

static bool bind(void *job, Header *header)
{
    Fingerprint *print = job;
    print->tidy = str_is(print->item->cell[ITEM_FORMAT], header->kind->name);
    digest_add(&print->others, header->text);
    return true;
}

static void take_fingerprint(Fingerprint *print, const Item *item)
{
    print->item = item;
    if (!item->cell[ITEM_INPUT].n || !item->cell[ITEM_TABLE].n ||
        str_is(item->cell[ITEM_KIND], "other"))
        return;
    /* Two runs of CP2K have one table of shapes, and only their logs hold their times. */
    const bool whole = str_is(item->cell[ITEM_KIND], "dbcsr");
    Input input;
    if (input_open(&input, item->cell[whole ? ITEM_INPUT : ITEM_TABLE].p)) {
        for (Str line; whole && input_line(&input, &line);)
            digest_add(&print->standard, line);
        if (!whole)
            table_read(&input, &(TableReader){.bind = bind, .rows = add_rows, .in_order = true},
                       print);
    }
    input_close(&input);
    buf_free(&print->cells[0]);
    buf_free(&print->cells[1]);
}

/* Those with the same standard columns come together. The one that counts is first: the one with
 * most tags, a log before a CSV, and a.log before a.log.gz. */
static int by_standing(const void *a, const void *b)
{
    const Fingerprint *x = a, *y = b;
    const int content = memcmp(&x->standard, &y->standard, sizeof x->standard);
    const int tags = (x->others.size < y->others.size) - (x->others.size > y->others.size);
    const int others = memcmp(&x->others, &y->others, sizeof x->others);
    return x->item->role != y->item->role ? (int)x->item->role - (int)y->item->role
           : content                      ? content
           : tags                         ? tags
           : others                       ? others
           : x->tidy != y->tidy           ? x->tidy - y->tidy
                                          : (x->item > y->item) - (x->item < y->item);
}

void print_copies(const Manifest *manifest, Output *output)
{
    const size_t count = manifest->item_count;
    Fingerprint *prints = allocate(count, sizeof *prints);
#pragma omp parallel for schedule(dynamic) num_threads(thread_count())
    for (size_t i = 0; i < count; i++)
        take_fingerprint(&prints[i], &manifest->items[i]);
    qsort(prints, count, sizeof *prints, by_standing);
    Buf lines = {0};
    for (const Fingerprint *print = prints, *original = NULL; print < prints + count; print++) {
        if (original && original->item->role == print->item->role && print->standard.size &&
            memcmp(&original->standard, &print->standard, sizeof(Digest)) == 0 &&
            (memcmp(&original->others, &print->others, sizeof(Digest)) == 0 ||
             (original->tidy && !print->tidy)))
            buf_printf(&lines, "%s\t%s\n", print->item->cell[ITEM_ID].p,
                       original->item->cell[ITEM_ID].p);
        else
            original = print;
    }
    output_write(output, buf_str(&lines));
    buf_free(&lines);
    free(prints);
}
