/* Reads one input on several threads, with the result that one thread would give.
 *
 * Each thread takes a block of bytes through four stages. Three of them admit one thread at a
 * time, in input order, so one block is inflated while another is framed and others are worked on:
 *
 *   read     in order      the next bytes; a member of our own gzip is then inflated in parallel
 *   frame    in order      finds the whole records; keeps all state that crosses records
 *   work     in parallel   parses and formats them into what `worker` owns
 *   commit   in order      writes that out, or adds it to what is shared
 *
 * A stage fails by reporting and returning false. Only the first failure in the input is shown.
 * What frame found before it failed is still worked on and committed. */
#ifndef LIB_IO_BLOCKS_H
#define LIB_IO_BLOCKS_H

#include "lib/base/memory.h"
#include "lib/io/input.h"

typedef struct {
    char *text; /* the stages may change it; it lasts until commit returns */
    size_t size;
    bool last;
    size_t worker; /* below thread_count(); the same for all stages of a block */
    /* frame sets these two. Bytes past `used` start the next block; `line` is where they begin. */
    size_t used;
    uint64_t line;
} Block;

typedef struct {
    bool (*frame)(void *job, Block *block);
    bool (*work)(void *job, const Block *block);   /* may be NULL */
    bool (*commit)(void *job, const Block *block); /* may be NULL */
} Stages;

bool blocks_run(Input *input, const Stages *stages, void *job);

/* For many files: calls `work` for each index below `count`, in parallel if there are enough, and
 * hands its results to `commit` in order. Messages come out in order too. Within `work`,
 * blocks_run() then uses one thread. */
void each_in_order(size_t count, void *(*work)(void *job, size_t index),
                   void (*commit)(void *job, void *result), void *job);

/* For many rows in memory: `work` gets the indices below `count` a chunk at a time, in parallel if
 * there are enough, and `commit` follows each chunk in order. */
void in_chunks(size_t count, void (*work)(void *job, size_t first, size_t end, size_t worker),
               void (*commit)(void *job, size_t worker), void *job);

/* The most threads that a tool uses: OMP_NUM_THREADS if set, or else the CPUs of the affinity
 * mask, up to 8. */
size_t thread_count(void);

/* One zeroed item for each worker, which lasts until the program ends: make it once, and let every
 * input use it. Declare the item's first member `_Alignas(CACHE_LINE)`. */
static inline void *workers_state(size_t size)
{
    return allocate_lasting(thread_count(), size);
}

#endif
