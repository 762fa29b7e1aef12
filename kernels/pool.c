#include "kernels/kernels.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

#include <sys/mman.h>

enum { LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

void *pool_take(Pool *pool, size_t bytes)
{
    /* Huge pages spare the TLB, and map a buffer onto the cache's sets the same way in each run. */
    const size_t alignment = bytes >= HUGE_PAGE_BYTES / 8 ? HUGE_PAGE_BYTES : LINE_BYTES;
    const size_t padded = (bytes + LINE_BYTES + alignment - 1) / alignment * alignment;
    void *memory = bytes < PTRDIFF_MAX / 2 ? aligned_alloc(alignment, padded) : NULL;
    if (!memory)
        die("out of memory for %.3g GB more; run a smaller case", (double)bytes / 1e9);
    if (alignment == HUGE_PAGE_BYTES)
        madvise(memory, padded, MADV_HUGEPAGE);
#pragma omp critical(pool)
    {
        RESERVE(pool->blocks, pool->capacity, pool->count + 1);
        pool->blocks[pool->count++] = memory;
    }
    return memory;
}

void pool_free(Pool *pool)
{
    while (pool->count)
        free(pool->blocks[--pool->count]);
    free(pool->blocks);
    *pool = (Pool){0};
}
