#pragma once

#include "dwarfs/dense/qr/qr.hpp"
#include "dwarfs/dense/residual.hpp"

namespace dwarfbench::qr {

template <class T> class Check {
 public:
  Check(const Order& order, const Square<T>& in, const Group& group);
  Verdict operator()(const Factorization<T>& out) const;

 private:
  Verdict judge_product(const Factorization<T>& out) const;
  std::string note_on_rank(const Factorization<T>& out) const;

  Index n_;
  std::vector<double> column_norms_;  // of A
  dense::Precise probe_;              // divided by those, so that every column counts alike
  double probe_norm_ = 0;             // before that
  dense::Precise a_times_probe_;
};

}  // namespace dwarfbench::qr
