// What factored columns do to columns on their right, on the CPU and the GPU alike.
#pragma once

#include "dwarfs/dense/lu/lu.hpp"
#include "dwarfs/dense/update.hpp"

namespace dwarfbench::lu {

// U12 = L11^-1 A12, and A22 -= L21 U12, where the rows of `cols` are already exchanged. L11 goes by halves,
// so that all but its diagonal blocks is products.
//
//   substitute(triangle, sides)   solves with a unit lower triangle of at most `leaf`, for each of the sides
//   multiply(product)             carries out a gemm::Multiplication
template <class T, class Substitute, class Multiply>
void eliminate(DenseView<T> a, Range factored, Range cols, Index leaf, Substitute substitute,
               Multiply multiply) {
  const auto subtract = [&](Range solved, Range rows) {
    multiply(
        dense::subtraction(block_of(a, rows, cols), block_of(a, rows, solved), block_of(a, solved, cols)));
  };
  dense::by_halves(
      factored, leaf,
      [&](Range rows) { substitute(block_of(a, rows, rows).read_only(), block_of(a, rows, cols)); },
      [&](Halves rows) { subtract(rows.first, rows.second); });
  subtract(factored, {factored.end, a.cols});
}

}  // namespace dwarfbench::lu
