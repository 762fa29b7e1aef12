/* spmv's form of a sparse matrix, made on the host: slices of 32 rows, one for each warp.
 *
 * A slice whose entries line up is stored by diagonals, with no column for each entry, and slices
 * with the same diagonals share one list of them. Other slices stay compressed rows. Neither form
 * takes more bytes than compressed rows do. */
#ifndef KERNELS_CUDA_SLICES_CUH
#define KERNELS_CUDA_SLICES_CUH

#include "kernels/cuda/threads.cuh"

#include <map>

constexpr int32_t LONG_ROW = 1024; /* a row with more entries gets a block to itself */

inline bool operator<(const Diagonal &a, const Diagonal &b)
{
    return std::tie(a.offset, a.lanes) < std::tie(b.offset, b.lanes);
}

struct alignas(16) Slice {
    uint32_t first_values; /* in units of WARP */
    uint32_t first_diagonal;
    int32_t diagonals;
    int32_t lanes_per_row; /* for compressed rows; 0 for diagonals */
};

template <class Real> class Slices
{
  public:
    std::vector<Slice> slices;
    std::vector<Diagonal> diagonals;
    std::vector<Real> diagonal_values; /* WARP for each diagonal of each slice */
    /* The compressed rest, in which the other slices' rows are empty. */
    std::vector<int32_t> start, column, long_rows;
    std::vector<Real> value;

    explicit Slices(const Csr &csr) : matrix(csr), values(static_cast<const Real *>(csr.value))
    {
        size_t kept = 0, lined_up = 0;
        for (size_t top = 0; top < matrix.rows; top += WARP) {
            slices.push_back(classify(top, lined_up));
            lined_up += size_t(slices.back().diagonals);
            kept += slices.back().lanes_per_row ? entries_from(top) : 0;
        }
        diagonal_values.resize(lined_up * WARP);
        column.reserve(kept);
        value.reserve(kept);
        start.assign(1, 0);
        for (size_t row = 0; row < matrix.rows; row++) {
            const Slice &slice = slices[row / WARP];
            if (slice.lanes_per_row)
                keep_row(row);
            else
                line_up_row(row, slice);
            start.push_back(int32_t(column.size()));
        }
    }

  private:
    const Csr &matrix;
    const Real *const values;
    std::map<std::vector<Diagonal>, uint32_t> lists; /* where each starts in `diagonals` */

    size_t rows_from(size_t top) const
    {
        return std::min<size_t>(WARP, matrix.rows - top);
    }

    size_t entries_from(size_t top) const
    {
        return size_t(matrix.start[top + rows_from(top)] - matrix.start[top]);
    }

    Slice classify(size_t top, size_t first_values)
    {
        const size_t entries = entries_from(top),
                     bytes = entries * (sizeof(Real) + sizeof(int32_t));
        const size_t most =
            std::min<size_t>(bytes / (WARP * sizeof(Real) + sizeof(Diagonal)), LONG_ROW);
        int32_t next[WARP];
        std::copy_n(matrix.start + top, rows_from(top), next);
        std::vector<Diagonal> found;
        for (Diagonal one; found.size() <= most &&
                           (one = csr_next_diagonal(&matrix, top, rows_from(top), next)).lanes;)
            found.push_back(one);
        if (found.size() > most) {
            int32_t lanes = 1; /* about two to four entries for each */
            while (lanes < WARP && size_t(lanes) * 4 * WARP < entries)
                lanes *= 2;
            return {0, 0, 0, lanes};
        }
        const auto [list, is_new] = lists.try_emplace(found, uint32_t(diagonals.size()));
        if (is_new)
            diagonals.insert(diagonals.end(), found.begin(), found.end());
        return {uint32_t(first_values), list->second, int32_t(found.size()), 0};
    }

    void line_up_row(size_t row, const Slice &slice)
    {
        const size_t lane = row % WARP;
        const Real *from = values + matrix.start[row];
        for (size_t d = 0; d < size_t(slice.diagonals); d++)
            if (diagonals[slice.first_diagonal + d].lanes >> lane & 1)
                diagonal_values[(slice.first_values + d) * WARP + lane] = *from++;
    }

    void keep_row(size_t row)
    {
        const int32_t first = matrix.start[row], end = matrix.start[row + 1];
        column.insert(column.end(), matrix.column + first, matrix.column + end);
        value.insert(value.end(), values + first, values + end);
        if (end - first > LONG_ROW)
            long_rows.push_back(int32_t(row));
    }
};

#endif
