// What the rungs share: the images, and the way from grey levels to u and back. A rung supplies one step.
#pragma once

#include "common/gpu/block.cuh"
#include "common/gpu/dense.cuh"
#include "dwarfs/grid/srad/stencil.hpp"

namespace dwarfbench::srad {
namespace {

// Every thread of the block must call it.
template <int Threads, class T> __device__ void add_to_sum(double* sum, T own) {
  const double total = block_total<Threads>(own);
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

// For kernels that take each pixel by itself, a thread has a short column of them.
constexpr int column_threads = 256;
constexpr int column_rows = 16;

template <class T> unsigned column_blocks(DenseView<T> image) {
  return tiles_for(image.rows, image.cols, column_rows, column_threads);
}

// Calls use(row, col, pixel). All the loads go first, since the compiler cannot move them past a store.
template <class T, class Use> __device__ void for_own_pixels(DenseView<const T> image, Use use) {
  const Corner corner = tile_corner(image.cols, column_rows, column_threads);
  const Index col = corner.col + threadIdx.x;
  const auto rows = static_cast<int>(col < image.cols ? min(Index{column_rows}, image.rows - corner.row) : 0);
  T pixels[column_rows];
#pragma unroll
  for (int i = 0; i < column_rows; ++i) pixels[i] = i < rows ? image(corner.row + i, col) : 0;
#pragma unroll
  for (int i = 0; i < column_rows; ++i) {
    if (i < rows) use(corner.row + i, col, pixels[i]);
  }
}

// The grey level of the mean of J, found as an offset from the first pixel's.
struct MeanLevel {
  double excess;  // the sum of J / (the first pixel's J) - 1
  double level;
};

template <class T> __global__ void sum_excess(DenseView<const T> grey, MeanLevel* mean) {
  const T origin = grey(0, 0);
  T sum = 0;
  for_own_pixels(grey, [&](Index, Index, T level) { sum += expm1((level - origin) * T{1 / white}); });
  add_to_sum<column_threads>(&mean->excess, sum);
}

template <class T> __global__ void find_level(const T* origin, double pixels, MeanLevel* mean) {
  mean->level = *origin + white * log1p(mean->excess / pixels);
}

template <class T> __global__ void from_grey(DenseView<const T> grey, const MeanLevel* mean, DenseView<T> u) {
  for_own_pixels(grey, [&, origin = mean->level](Index row, Index col, T level) {
    u(row, col) = expm1(static_cast<T>(level - origin) * T{1 / white});
  });
}

template <class T> __global__ void to_grey(DenseView<const T> u, const MeanLevel* mean, DenseView<T> grey) {
  for_own_pixels(u, [&, origin = mean->level](Index row, Index col, T value) {
    grey(row, col) = static_cast<T>(origin + white * log1p(value));
  });
}

template <class T> __global__ void sum_squares(DenseView<const T> u, double* squares) {
  T sum = 0;
  for_own_pixels(u, [&](Index, Index, T value) { sum += value * value; });
  add_to_sum<column_threads>(squares, sum);
}

template <class T> struct Step {
  Index number;
  DenseView<const T> from;
  DenseView<T> to;
  T rate;
  double per_pixel;  // turns a sum into a mean
};

template <class T> class OnDevice : public GpuVariant<Srad, T> {
 public:
  explicit OnDevice(const Filter& filter) : filter_(filter) {}

  void upload(const Image<T>& in) override { grey_.upload(in.grey); }

  void run(cudaStream_t stream) override {
    const DenseView<const T> grey = grey_.read_only();
    const unsigned blocks = column_blocks(grey);
    DenseView<T> u = result_.view();
    DenseView<T> next = spare_.view();
    mean_.zero(stream);
    sum_excess<<<blocks, column_threads, 0, stream>>>(grey, mean_.data());
    find_level<<<1, 1, 0, stream>>>(grey.data, filter_.pixels(), mean_.data());
    from_grey<<<blocks, column_threads, 0, stream>>>(grey, mean_.data(), u);
    for (Index number = 0; number < filter_.steps; ++number) {
      advance({number, u.read_only(), next, static_cast<T>(filter_.lambda / 4), 1 / filter_.pixels()},
              stream);
      std::swap(u, next);
    }
    to_grey<<<blocks, column_threads, 0, stream>>>(u.read_only(), mean_.data(), result_.view());
  }

  void download(Image<T>& out) override { result_.download(out.grey); }
  std::vector<DeviceBytes> outputs() override { return {result_.bytes(), spare_.bytes()}; }

 private:
  virtual void advance(const Step<T>& step, cudaStream_t stream) = 0;

  const Filter& filter_;
  DeviceDense<T> grey_{filter_.rows, filter_.cols};
  DeviceDense<T> result_{filter_.rows, filter_.cols};
  DeviceDense<T> spare_{filter_.rows, filter_.cols};
  DeviceBuffer<MeanLevel> mean_{1};
};

}  // namespace
}  // namespace dwarfbench::srad
