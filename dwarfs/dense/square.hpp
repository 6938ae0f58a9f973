// The operand of a factorization, and how it is cut into panels.
//
// Matrices lie column by column, as LAPACK and cuSOLVER take them. Views are row-major, so a view of such a
// matrix shows its transpose: columns(j, i) is A(i, j), and C = A B reads C' = B' A'.
#pragma once

#include <algorithm>

#include "common/workload/variant.hpp"
#include "inputs/data/dense.hpp"

namespace dwarfbench::dense {

struct Order {
  Index n;
};

template <class T> struct Square {
  Dense<T> columns;
};

// The block of A with these rows and columns, as a view of the same kind.
template <class T>
DWARFBENCH_HOST_DEVICE DenseView<T> block_of(DenseView<T> columns, Range rows, Range cols) {
  return columns.part(cols, rows);
}

// `width` columns from `first`, or as many as there are before `end`.
inline Range panel_at(Index first, Index width, Index end) { return {first, std::min(first + width, end)}; }

// A range cut in two for a recursion, near the middle, and after a whole number of leaves.
struct Halves {
  Range first;
  Range second;
};

inline Halves halves_of(Range range, Index leaf) {
  const Index middle = range.begin + round_up(ceil_div(range.size(), 2), leaf);
  return {{range.begin, middle}, {middle, range.end}};
}

// Calls leaf(range) on pieces of at most `width`, from left to right. Between two halves it calls
// between(halves), when the first is done and before the second starts.
template <class Leaf, class Between> void by_halves(Range range, Index width, Leaf leaf, Between between) {
  if (range.size() <= width) return leaf(range);
  const Halves halves = halves_of(range, width);
  by_halves(halves.first, width, leaf, between);
  between(halves);
  by_halves(halves.second, width, leaf, between);
}

// A factorization works in place, so on the CPU it starts with this copy.
template <class T> void copy_columns(const Square<T>& from, Dense<T>& to) {
  const Index n = from.columns.cols;
#pragma omp parallel for schedule(static) if (n > 256)
  for (Index col = 0; col < n; ++col) std::copy_n(&from.columns.view()(col, 0), n, &to.view()(col, 0));
}

}  // namespace dwarfbench::dense
