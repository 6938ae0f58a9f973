// What all GPU variants share: the matrix, and the word that tells of a failure.
#pragma once

#include "dwarfs/dense/cholesky/cholesky.hpp"
#include "dwarfs/dense/in_place.cuh"

namespace dwarfbench::cholesky {

// Kernels run in the order of their pivots, so the first to fail is the one that stays. What follows it is
// computed all the same, and means nothing.
__device__ inline void report_failure(int* failed_pivot, Index k) {
  if (*failed_pivot == 0) *failed_pivot = static_cast<int>(k + 1);
}

template <class T> class OnDevice : public dense::InPlace<Cholesky, T> {
  using Base = dense::InPlace<Cholesky, T>;

 public:
  using Base::Base;

  void download(Factorization<T>& out) override {
    Base::download(out);
    failed_pivot_.download(out.failed_pivot);
    out.clear_upper_triangle();
  }
  std::vector<DeviceBytes> outputs() override { return {Base::outputs().front(), failed_pivot_.bytes()}; }

 protected:
  DeviceBuffer<int> failed_pivot_{1};
};

}  // namespace dwarfbench::cholesky
