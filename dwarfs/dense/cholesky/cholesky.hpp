// A = L L', for a symmetric positive definite A.
#pragma once

#include "dwarfs/dense/square.hpp"

namespace dwarfbench::cholesky {

using dense::block_of;
using dense::Halves;
using dense::Order;
using dense::Square;

template <class T> struct Factorization {
  Dense<T> factors;  // L, by columns

  // As LAPACK's info: 0, or the number from 1 of the first pivot that was not positive. Then only the block
  // of L that lies before that pivot counts.
  Array<std::int32_t> failed_pivot;

  std::vector<ArrayRef> arrays() { return {factors.named("factor_columns"), {"failed_pivot", failed_pivot}}; }

  // Variants work in place on the lower triangle, and may leave anything above it.
  void clear_upper_triangle() {
    const DenseView<T> l = factors.view();
#pragma omp parallel for schedule(static, 16) if (l.rows > 256)
    for (Index col = 0; col < l.rows; ++col) std::fill_n(&l(col, 0), col, T{0});
  }

  // How a variant on the CPU starts.
  void start_from(const Square<T>& in) {
    const DenseView<T> l = factors.view();
#pragma omp parallel for schedule(static) if (l.rows > 256)
    for (Index col = 0; col < l.rows; ++col)
      std::copy_n(&in.columns.view()(col, col), l.rows - col, std::fill_n(&l(col, 0), col, T{0}));
    failed_pivot[0] = 0;
  }
};

struct Cholesky {
  static constexpr const char* name = "cholesky";
  using Precisions = Types<double, float>;
  template <class T> using Shape = Order;
  template <class T> using Operands = Square<T>;
  template <class T> using Output = Factorization<T>;
};

}  // namespace dwarfbench::cholesky
