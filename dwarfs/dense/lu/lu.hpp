// P A = L U, with partial pivoting.
#pragma once

#include <cmath>
#include <limits>

#include "dwarfs/dense/square.hpp"

namespace dwarfbench::lu {

using dense::block_of;
using dense::Halves;
using dense::Order;
using dense::Square;

template <class T> struct Factorization {
  Dense<T> factors;     // by columns: U, and below the diagonal L, whose own diagonal is all ones
  Array<Index> pivots;  // step k exchanged rows k and pivots[k]

  std::vector<ArrayRef> arrays() { return {factors.named("factor_columns"), {"pivots", pivots}}; }
};

struct Lu {
  static constexpr const char* name = "lu";
  using Precisions = Types<double, float>;
  template <class T> using Shape = Order;
  template <class T> using Operands = Square<T>;
  template <class T> using Output = Factorization<T>;
};

// A column below its pivot is divided by it. Multiplying is cheaper, but a subnormal pivot has no reciprocal.
// Below a pivot of zero all is zero, and stays so.
template <class T> struct Divisor {
  T pivot;
  T reciprocal = pivot == 0 ? 0 : 1 / pivot;

  DWARFBENCH_HOST_DEVICE bool is_subnormal() const {
    return pivot != 0 && std::abs(pivot) < std::numeric_limits<T>::min();
  }
  DWARFBENCH_HOST_DEVICE T divide(T value) const {
    return is_subnormal() ? value / pivot : value * reciprocal;
  }
};

}  // namespace dwarfbench::lu
