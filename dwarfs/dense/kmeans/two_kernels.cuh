// The parts of rungs 1 to 4, which assign in one kernel and add up in another, with a thread for each point.
#pragma once

#include "dwarfs/dense/kmeans/device.cuh"
#include "dwarfs/dense/transposed.cuh"

namespace dwarfbench::kmeans {
namespace {

// Coordinate `col` of point i, in either layout.
template <class T> struct ByPoint {
  DenseView<const T> rows;
  __device__ T operator()(Index i, Index col) const { return rows(i, col); }
};

template <class T> struct ByDimension {
  DenseView<const T> columns;
  __device__ T operator()(Index i, Index col) const { return columns(col, i); }
};

// A second copy of the points, with a row for each dimension. It is made anew in every run.
template <class T> class Turned : public OnDevice<T> {
 public:
  using OnDevice<T>::OnDevice;

  void run(cudaStream_t stream) override {
    dense::copy_transposed(this->points(), columns_.view(), stream);
    OnDevice<T>::run(stream);
  }

 protected:
  ByDimension<T> by_dimension() const { return {columns_.read_only()}; }

 private:
  DeviceDense<T> columns_{this->spec.dimensions, this->spec.n};
};

template <class T, class Layout> __global__ void assign_one_by_one(Pass<T> pass, Layout point) {
  const Index i = global_thread();
  if (i >= pass.points.rows) return;
  Nearest<T> nearest;
  for (Label j = 0; j < pass.centroids.rows; ++j) {
    T square = 0;
    for (Index col = 0; col < pass.points.cols; ++col) {
      const T step = point(i, col) - pass.centroids(j, col);
      square += step * step;
    }
    nearest.offer(square, j);
  }
  pass.labels[i] = nearest.label;
}

template <class T, class Layout> __global__ void add_atomically(Pass<T> pass, Layout point) {
  const Index i = global_thread();
  if (i >= pass.points.rows) return;
  double* totals = &pass.totals(pass.labels[i], 0);
  for (Index col = 0; col < pass.points.cols; ++col) atomicAdd(totals + col, point(i, col));
  atomicAdd(totals + pass.points.cols, 1.0);
}

}  // namespace
}  // namespace dwarfbench::kmeans
