// What a factored panel does to the columns on its right, on the CPU and the GPU alike.
#pragma once

#include "dwarfs/dense/cholesky/cholesky.hpp"
#include "dwarfs/dense/update.hpp"

namespace dwarfbench::cholesky {

// The update is L21 times its own transpose, and gemm's kernels take neither factor transposed. So the panel
// is kept a second time, by rows.
template <class T> struct Panel {
  DenseView<T> a;
  Range cols;
  DenseView<T> by_rows;  // (i, j) is L(i, cols.begin + j), for rows below column j's leaf

  DenseView<T> copy_of(Range rows, Range part) const {
    return by_rows.part(rows, {part.begin - cols.begin, part.end - cols.begin});
  }

  // Subtracts the panel's columns `part` from the columns `right`, on and below the diagonal.
  gemm::Multiplication<T> update(Range part, Range right) const {
    const Range rows{right.begin, a.cols};
    auto product =
        dense::subtraction(block_of(a, rows, right), block_of(a, rows, part), copy_of(right, part));
    product.upper_only = true;  // of the view, which shows the transpose
    return product;
  }
};

}  // namespace dwarfbench::cholesky
