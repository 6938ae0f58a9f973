// A step in three kernels, as Rodinia takes it: statistics, coefficients, update. A pixel needs two of its
// neighbours' coefficients, so the second kernel stores them all, and the four differences too.
#pragma once

#include "dwarfs/grid/srad/device.cuh"

namespace dwarfbench::srad {
namespace {

constexpr int tile_rows = 8;
constexpr int tile_cols = 32;

template <class T> struct Stored {
  DenseView<T> north, south, west, east, coefficient;
};

__device__ inline Corner own_pixel(Index cols) {
  const Corner corner = tile_corner(cols, tile_rows, tile_cols);
  return {corner.row + threadIdx.y, corner.col + threadIdx.x};
}

template <class T>
__global__ void store_coefficients(DenseView<const T> u, const Diffusivity<T>* diffusivity,
                                   Stored<T> stored) {
  const auto [row, col] = own_pixel(u.cols);
  if (!u.contains(row, col)) return;
  const T here = u(row, col);
  const Differences<T> d = differences(here, u(row - (row > 0), col), u(row + (row + 1 < u.rows), col),
                                       u(row, col - (col > 0)), u(row, col + (col + 1 < u.cols)));
  stored.coefficient(row, col) = (*diffusivity)(here, d);
  stored.north(row, col) = d.north;
  stored.south(row, col) = d.south;
  stored.west(row, col) = d.west;
  stored.east(row, col) = d.east;
}

template <class T> __global__ void update_pixels(Step<T> step, Stored<T> stored) {
  const DenseView<T> c = stored.coefficient;
  const auto [row, col] = own_pixel(c.cols);
  if (!c.contains(row, col)) return;
  const Differences<T> d{stored.north(row, col), stored.south(row, col), stored.west(row, col),
                         stored.east(row, col)};
  step.to(row, col) = diffused(step.from(row, col), d, c(row, col), c(row + (row + 1 < c.rows), col),
                               c(row, col + (col + 1 < c.cols)), step.rate);
}

// A rung supplies the way from the sum of squares to the diffusivity.
template <class T> class ThreeKernels : public OnDevice<T> {
 public:
  explicit ThreeKernels(const Filter& filter) : OnDevice<T>(filter) {
    for (int i = 0; i < 5; ++i) arrays_.emplace_back(filter.rows, filter.cols);
  }

 private:
  virtual void conclude(const double* squares, double per_pixel, Diffusivity<T>* diffusivity,
                        cudaStream_t stream) = 0;

  void advance(const Step<T>& step, cudaStream_t stream) override {
    squares_.zero(stream);
    sum_squares<<<column_blocks(step.from), column_threads, 0, stream>>>(step.from, squares_.data());
    conclude(squares_.data(), step.per_pixel, diffusivity_.data(), stream);

    const Stored<T> stored{arrays_[0].view(), arrays_[1].view(), arrays_[2].view(), arrays_[3].view(),
                           arrays_[4].view()};
    const unsigned tiles = tiles_for(step.to.rows, step.to.cols, tile_rows, tile_cols);
    const dim3 threads(tile_cols, tile_rows);
    store_coefficients<<<tiles, threads, 0, stream>>>(step.from, diffusivity_.data(), stored);
    update_pixels<<<tiles, threads, 0, stream>>>(step, stored);
  }

  std::vector<DeviceDense<T>> arrays_;
  DeviceBuffer<double> squares_{1};
  DeviceBuffer<Diffusivity<T>> diffusivity_{1};
};

}  // namespace
}  // namespace dwarfbench::srad
