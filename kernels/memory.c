/* Memory for operands, and the sizes of the caches that it passes through. */
#include "kernels/kernels.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { LINE_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

void *kernel_alloc(size_t bytes)
{
    /* Huge pages spare the TLB, and map a buffer onto the cache's sets the same way in each run. */
    const size_t alignment = bytes >= HUGE_PAGE_BYTES / 8 ? HUGE_PAGE_BYTES : LINE_BYTES;
    if (bytes > PTRDIFF_MAX - 2 * HUGE_PAGE_BYTES)
        return NULL;
    const size_t padded = (bytes + LINE_BYTES + alignment - 1) / alignment * alignment;
    void *memory = aligned_alloc(alignment, padded);
    if (memory && alignment == HUGE_PAGE_BYTES)
        madvise(memory, padded, MADV_HUGEPAGE);
    return memory;
}

size_t cache_bytes[4] = {0, 32 << 10, 512 << 10, 32 << 20};
