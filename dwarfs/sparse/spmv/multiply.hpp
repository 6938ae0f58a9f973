// The best kernels of this workload, for others to call: y = A x over the matrix's owned rows.
#pragma once

#include <memory>

#include "common/workload/variant.hpp"
#include "inputs/data/sparse.hpp"

namespace dwarfbench::spmv {

template <class T> void multiply_on_cpu(CsrView<T> a, const T* x, T* y);

// The faster where a matrix is used again and again: narrow slices if they take fewer bytes, and else CSR.
template <class T> class CpuMatrix {
 public:
  explicit CpuMatrix(const Csr<T>& a);  // which must outlive it
  ~CpuMatrix();

  const char* format() const { return narrow_ ? "narrow slices" : "CSR"; }
  void multiply(const T* x, T* y) const;

  // For a square matrix: also returns x . y, which is summed while both are in the cache.
  double multiply_and_dot(const T* x, T* y) const;

 private:
  struct Narrow;

  template <bool WithDot> double multiply_own_rows(const T* x, T* y) const;

  CsrView<T> csr_;
  std::unique_ptr<const Narrow> narrow_;
};

// A matrix on the GPU, in some format.
template <class T> class DeviceMatrix {
 public:
  virtual ~DeviceMatrix() = default;
  virtual void multiply(const T* x, T* y, cudaStream_t stream) = 0;
};

// The fastest where neighbouring rows have like lengths and nearby columns. Throws Skip where they do not.
template <class T> std::unique_ptr<DeviceMatrix<T>> make_narrow_matrix(const Csr<T>& a);

// For rows of like length, with any columns. Throws Skip for others.
template <class T> std::unique_ptr<DeviceMatrix<T>> make_sliced_matrix(const Csr<T>& a);

// Takes any matrix.
template <class T> std::unique_ptr<DeviceMatrix<T>> make_merge_path_matrix(const Csr<T>& a);

// Takes any matrix, and is the fastest on a large one whose rows and columns follow a power law.
template <class T> std::unique_ptr<DeviceMatrix<T>> make_panel_matrix(const Csr<T>& a);

}  // namespace dwarfbench::spmv
