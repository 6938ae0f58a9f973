// What all GPU variants share: the three matrices, and their copies.
#pragma once

#include "common/gpu/dense.cuh"
#include "common/gpu/launch.cuh"
#include "dwarfs/dense/gemm/gemm.hpp"

namespace dwarfbench::gemm {

template <class T> struct Matrices {
  DenseView<const T> a;
  DenseView<const T> b;
  DenseView<SumOf<T>> c;
};

template <class T> class OnDevice : public GpuVariant<Gemm, T> {
 public:
  explicit OnDevice(const Dimensions& shape)
      : a_(shape.m, shape.k), b_(shape.k, shape.n), c_(shape.m, shape.n) {}

  void upload(const Factors<T>& in) override {
    a_.upload(in.a);
    b_.upload(in.b);
  }
  void download(Product<T>& out) override { c_.download(out.c); }
  std::vector<DeviceBytes> outputs() override { return {c_.bytes()}; }

 protected:
  Matrices<T> matrices() const { return {a_.read_only(), b_.read_only(), c_.view()}; }

  // Blocks for square tiles of C.
  unsigned tiles(int side) const { return tiles_for(c_.view().rows, c_.view().cols, side, side); }

 private:
  DeviceDense<T> a_;
  DeviceDense<T> b_;
  DeviceDense<SumOf<T>> c_;
};

}  // namespace dwarfbench::gemm
