// Products whose sums are long and whose result is small, cut into slices along the sums. Rung 3 has the
// kernels.
#pragma once

#include "dwarfs/dense/qr/blocked.cuh"

namespace dwarfbench::qr {

// The products of the slices, one below another. They add up to the whole.
template <class T> struct Slices {
  DenseView<T> first;
  int count;

  __host__ __device__ DenseView<T> operator[](int slice) const {
    return {first.data + slice * first.rows * first.pitch, first.rows, first.cols, first.pitch};
  }
};

// B's width is a multiple of 32. The lane's room holds the slices, and must have space for one.
template <class T> Slices<T> multiply_in_slices(DenseView<T> a, DenseView<T> b, const Lane<T>& lane);

// Leaves the sum in the first.
template <class T> void add_up(const Slices<T>& slices, cudaStream_t stream);

template <class T> class Sliced : public Blocked<T> {
 public:
  using Blocked<T>::Blocked;

 protected:
  DenseView<const T> long_product(DenseView<T> a, DenseView<T> b, const Lane<T>& lane) override {
    const Slices<T> slices = multiply_in_slices(a, b, lane);
    add_up(slices, lane.stream);
    return slices.first.read_only();
  }
};

}  // namespace dwarfbench::qr
