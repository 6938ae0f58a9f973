#pragma once

#include "dwarfs/dense/lu/lu.hpp"
#include "dwarfs/dense/residual.hpp"

namespace dwarfbench::lu {

template <class T> class Check {
 public:
  Check(const Order& order, const Square<T>& in, const Group& group);

  // Throws Skip, with the reason, where the factors overflow after they have proved A singular.
  Verdict operator()(const Factorization<T>& out) const;

 private:
  DenseView<const T> a_;
  std::vector<double> weights_;  // of A's columns
  dense::Precise probe_;
  dense::Precise a_times_probe_;
  std::vector<double> row_squares_;  // of A, with those weights
};

}  // namespace dwarfbench::lu
