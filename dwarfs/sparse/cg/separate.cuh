// A kernel for each operation on vectors, for the first two rungs. factor() gives a scalar, wherever it is.
#pragma once

#include "dwarfs/sparse/best_format.cuh"
#include "dwarfs/sparse/cg/device.cuh"
#include "dwarfs/sparse/cg/sums.cuh"

namespace dwarfbench::cg {
namespace {

template <class T, class Factor> __global__ void add_multiple(Index n, Factor factor, const T* u, T* v) {
  if (const Index i = global_thread(); i < n) v[i] += static_cast<T>(factor()) * u[i];
}

template <class T, class Factor> __global__ void add_to_multiple(Index n, Factor factor, const T* u, T* v) {
  if (const Index i = global_thread(); i < n) v[i] = u[i] + static_cast<T>(factor()) * v[i];
}

template <class T> __global__ void precondition(Index n, const T* inverse_diagonal, const T* r, T* z) {
  if (const Index i = global_thread(); i < n) z[i] = inverse_diagonal[i] * r[i];
}

template <class T> class SeparateKernels : public OnDevice<T> {
 public:
  explicit SeparateKernels(const System<T>& system) : OnDevice<T>(system), a_(system.a) {}
  std::string note() const override { return cat("format: ", a_.format()); }

 protected:
  // x = 0, r = b and p = D^-1 r.
  void start_vectors(cudaStream_t stream) {
    const Vectors<T> v = this->vectors();
    this->x_.zero(stream);
    OnGpu::copy(v.r, v.b, v.n, stream);
    precondition<<<blocks_, threads, 0, stream>>>(v.n, v.inverse_diagonal, v.r, v.p);
  }

  sparse::BestFormat<T> a_;
  Dot<T> dot_{this->n_};
  DeviceBuffer<T> z_{this->n_};
  unsigned blocks_ = blocks_for(this->n_, threads);
};

}  // namespace
}  // namespace dwarfbench::cg
