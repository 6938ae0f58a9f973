// What all rungs share: the buffers, the loop over the iterations, and the move of the centroids.
#pragma once

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "common/gpu/packet.cuh"
#include "dwarfs/dense/kmeans/kmeans.hpp"

namespace dwarfbench::kmeans {
namespace {

constexpr int block_threads = 256;

// One iteration's work for a rung: to label the points, and to add each to its cluster's totals.
template <class T> struct Pass {
  DenseView<const T> points;  // zeros pad them to whole packets, and to whole warps of points
  DenseView<const T> centroids;
  Label* labels;
  DenseView<double> totals;  // a row for each cluster: its sums, and then its count. They start at zero.
  bool is_last;              // only these labels are part of the output
};

template <class T> __global__ void place_centroids(Spec spec, DenseView<const T> points, T* centroids) {
  const Index i = global_thread();
  if (i < spec.set_size())
    centroids[i] = points(spec.first_point_of(i / spec.dimensions), i % spec.dimensions);
}

template <class T> __global__ void move_centroids(Pass<T> pass, T* moved) {
  const Index dimensions = pass.centroids.cols;
  const Index cluster = global_thread() / dimensions;
  const Index col = global_thread() % dimensions;
  if (cluster >= pass.centroids.rows) return;
  const double count = pass.totals(cluster, dimensions);
  moved[global_thread()] = count > 0 ? pass.totals(cluster, col) / count : pass.centroids(cluster, col);
}

// The first of the nearest, if the centroids are offered in order.
template <class T> struct Nearest {
  T square = std::numeric_limits<T>::infinity();
  Label label = 0;

  __device__ void offer(T other_square, Label other) {
    if (other_square < square) *this = {other_square, other};
  }
};

template <class T> class OnDevice : public GpuVariant<Kmeans, T> {
 public:
  explicit OnDevice(const Spec& spec) : spec(spec) { points_.zero(nullptr); }

  void upload(const Dense<T>& in) override {
    const Index row_bytes = spec.dimensions * sizeof(T);
    timed_copy(points_.data(), pitch_ * sizeof(T), in.values.data(), row_bytes, row_bytes, spec.n);
  }
  void download(Clustering<T>& out) override {
    labels_.download(out.labels);
    path_.download(out.path);
  }
  std::vector<DeviceBytes> outputs() override { return {labels_.bytes(), path_.bytes()}; }

  void run(cudaStream_t stream) override {
    const unsigned blocks = blocks_for(spec.set_size(), block_threads);
    place_centroids<<<blocks, block_threads, 0, stream>>>(spec, points(), path_.data());
    for (Index iteration = 0; iteration < spec.iterations; ++iteration) {
      T* centroids = path_.data() + iteration * spec.set_size();
      const Pass<T> pass{points(),
                         {centroids, spec.clusters, spec.dimensions, spec.dimensions},
                         labels_.data(),
                         {totals_.data(), spec.clusters, spec.dimensions + 1, spec.dimensions + 1},
                         iteration == spec.iterations - 1};
      totals_.zero(stream);
      assign_and_add(pass, stream);
      move_centroids<<<blocks, block_threads, 0, stream>>>(pass, centroids + spec.set_size());
    }
  }

 protected:
  virtual void assign_and_add(const Pass<T>& pass, cudaStream_t stream) = 0;

  DenseView<const T> points() const { return {points_.data(), spec.n, spec.dimensions, pitch_}; }
  unsigned point_blocks() const { return blocks_for(spec.n, block_threads); }

  const Spec spec;

 private:
  Index pitch_ = round_up(spec.dimensions, Packet<T>::size);
  DeviceBuffer<T> points_{round_up(spec.n, warp_size) * pitch_};
  DeviceBuffer<Label> labels_{spec.n};
  DeviceBuffer<T> path_{(spec.iterations + 1) * spec.set_size()};
  DeviceBuffer<double> totals_{spec.clusters * (spec.dimensions + 1)};
};

}  // namespace
}  // namespace dwarfbench::kmeans
