// A = Q R, by Householder reflectors: Q = H_0 H_1 ..., where H_j = I - tau_j v_j v_j'.
#pragma once

#include "dwarfs/dense/square.hpp"

namespace dwarfbench::qr {

using dense::block_of;
using dense::Order;
using dense::Square;

template <class T> struct Factorization {
  Dense<T> factors;  // by columns: R, and below the diagonal each v_j, which is 1 in row j and 0 above
  Array<T> tau;

  std::vector<ArrayRef> arrays() { return {factors.named("factor_columns"), {"tau", tau}}; }
};

struct Qr {
  static constexpr const char* name = "qr";
  using Precisions = Types<double, float>;
  template <class T> using Shape = Order;
  template <class T> using Operands = Square<T>;
  template <class T> using Output = Factorization<T>;
};

}  // namespace dwarfbench::qr
