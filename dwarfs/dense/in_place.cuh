// What the GPU variants of a factorization share: the matrix that a run overwrites, and the copy that
// restores it.
#pragma once

#include "common/gpu/dense.cuh"
#include "common/gpu/launch.cuh"
#include "dwarfs/dense/square.hpp"

namespace dwarfbench::dense {

// The output's `factors` get the matrix. A workload with more arrays extends download and outputs.
template <class W, class T> class InPlace : public GpuVariant<W, T> {
 public:
  explicit InPlace(const Order& order) : original_(order.n, order.n), factors_(order.n, order.n) {}

  void upload(const Square<T>& in) override { original_.upload(in.columns); }
  void reset() override {
    const DeviceBytes from = original_.bytes();
    CUDA_CHECK(cudaMemcpy(factors_.bytes().data(), from.data(), from.size(), cudaMemcpyDeviceToDevice));
  }
  void download(typename W::template Output<T>& out) override { factors_.download(out.factors); }
  std::vector<DeviceBytes> outputs() override { return {factors_.bytes()}; }

 protected:
  DenseView<T> columns() const { return factors_.view(); }
  Index n() const { return columns().rows; }

 private:
  DeviceDense<T> original_;
  DeviceDense<T> factors_;
};

}  // namespace dwarfbench::dense
