/* The splits of work that every build of a kernel, and its reference, must agree on. */
#include "kernels/team.h"

/* Parts start on a multiple of the widest vector, so that every target has the same blocks. */
enum { ROW_GRAIN = 16 };

size_t csr_part_start(const Csr *matrix, int part, int parts)
{
    if (part == parts)
        return matrix->rows;
    const size_t work = (size_t)matrix->start[matrix->rows] + matrix->rows;
    const size_t before = work * (size_t)part / (size_t)parts;
    size_t low = 0, high = matrix->rows;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((size_t)matrix->start[middle] + middle < before)
            low = middle + 1;
        else
            high = middle;
    }
    return low / ROW_GRAIN * ROW_GRAIN;
}

size_t stack_part_start(const Call *call, int part, int parts)
{
    size_t at = part_start(call->batch, 1, part, parts);
    while (at > 0 && at < call->batch && call->stack[at].c == call->stack[at - 1].c)
        at++;
    return at;
}
