#pragma once

#include "dwarfs/dense/cholesky/cholesky.hpp"
#include "dwarfs/dense/residual.hpp"

namespace dwarfbench::cholesky {

template <class T> class Check {
 public:
  Check(const Order& order, const Square<T>& in, const Group& group);

  // Throws Skip, with the reason, where the output proves that A is not positive definite.
  Verdict operator()(const Factorization<T>& out) const;

 private:
  DenseView<const T> a_;
  dense::Precise probe_;
  dense::Precise a_times_probe_;
  std::vector<double> row_squares_;  // of A
};

}  // namespace dwarfbench::cholesky
