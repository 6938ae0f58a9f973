// A block of rows for SharedProduct, with the kernel of spmv's reference.
#pragma once

#include "dwarfs/sparse/spmv/multiply.hpp"

namespace dwarfbench::sparse {

template <class T> class HostMatrix {
 public:
  explicit HostMatrix(Csr<T> a) : a_(std::move(a)), matrix_(std::make_unique<spmv::CpuMatrix<T>>(a_)) {}

  const char* format() const { return matrix_->format(); }
  void multiply(const T* x, T* y, cudaStream_t /*stream*/) const { matrix_->multiply(x, y); }

  static void gather(const T* from, const Column* places, Index count, T* to, cudaStream_t /*stream*/) {
#pragma omp parallel for schedule(static) if (count > 4096)
    for (Index k = 0; k < count; ++k) to[k] = from[places[k]];
  }

 private:
  Csr<T> a_;  // its arrays stay where they are when it moves
  std::unique_ptr<spmv::CpuMatrix<T>> matrix_;
};

}  // namespace dwarfbench::sparse
