// A panel's reflectors, applied together by two matrix products: C -= V (Y' C), where Y = V T.
#pragma once

#include "dwarfs/dense/qr/device.cuh"
#include "dwarfs/dense/qr/weights.cuh"
#include "dwarfs/dense/schedules.cuh"
#include "dwarfs/dense/transposed.cuh"
#include "dwarfs/dense/update.hpp"

namespace dwarfbench::qr {

inline constexpr int widest_panel = 384;

inline Tunable panel_width() { return {"width", {256, 128, widest_panel}}; }

template <class T> __global__ void write_out_vectors(DenseView<T> panel, DenseView<T> by_columns) {
  const Index row = global_thread();
  if (row < panel.cols) by_columns(blockIdx.y, row) = element_of_v(panel, row, blockIdx.y);
}

// A block for each row of T, and a warp for each 32 columns. The warps solve in turn, and those after each
// take its weights into account.
template <class T>
__global__ void __launch_bounds__(widest_panel)
    form_triangle(DenseView<const T> gram, const T* tau, DenseView<T> triangle) {
  __shared__ T weights[widest_panel];
  const int col = threadIdx.x;
  T value = col == blockIdx.x ? 1 : 0;
  for (int first = blockIdx.x - blockIdx.x % warp_size; first < blockDim.x; first += warp_size) {
    const Range group{first, first + warp_size};
    if (group.contains(col))
      weights[col] = value = solve_for_weight(value, gram.part(group, group), tau + first);
    __syncthreads();
    if (col < group.end) continue;
#pragma unroll
    for (int i = 0; i < warp_size; ++i) value -= weights[first + i] * gram(first + i, col);
  }
  triangle(blockIdx.x, col) = value;
}

// Where a panel's work runs, and the memory that it may use for products. Two streams need one each.
template <class T> struct Lane {
  cudaStream_t stream;
  std::span<T> room;
  int spare = dense::none_but_yield;  // multiprocessors that the second product keeps off, if it can
  int spare_long = 0;                 // and the first
};

template <class T> class Blocked : public OnDevice<T> {
 public:
  Blocked(const Order& order, const Tuning& tuning) : OnDevice<T>(order), width(tuning["width"]) {
    for (Buffers& set : sets_) {
      for (const DeviceBytes bytes : {set.by_columns.bytes(), set.by_rows.bytes()})
        CUDA_CHECK(cudaMemset(bytes.data(), 0, bytes.size()));  // V's upper triangle, for good
    }
  }

  void run(cudaStream_t stream) override {
    const Lane<T> lane{stream, room()};
    dense::panel_by_panel(
        this->n(), width, stream, [&](Range panel, cudaStream_t) { factor(panel, lane); },
        [&](Range panel, Range cols, cudaStream_t) { update(panel, cols, lane); });
  }

 protected:
  // Factors a panel, which starts at its diagonal, and writes out V on and below the diagonal.
  virtual void factor_panel(DenseView<T> panel, T* tau, const Vectors<T>& v, const Lane<T>& lane) {
    factor_by_columns(panel, tau, lane.stream);
    write_out_vectors<<<dim3(blocks_for(panel.cols, 256), panel.rows), 256, 0, lane.stream>>>(panel,
                                                                                              v.by_columns);
    dense::copy_transposed(v.by_columns.read_only(), v.by_rows, lane.stream);
  }

  // A B, in the lane's room. Its sums run down whole columns of the matrix.
  virtual DenseView<const T> long_product(DenseView<T> a, DenseView<T> b, const Lane<T>& lane) {
    const DenseView<T> c{lane.room.data(), a.rows, b.cols, b.cols};
    dense::multiply_best<T>({1, a.read_only(), b.read_only(), 0, c}, lane.stream);
    return c.read_only();
  }

  void factor(Range panel, const Lane<T>& lane) {
    const Vectors<T> v = vectors_of(panel);
    T* tau = this->tau() + panel.begin;
    factor_panel(this->below(panel.begin, panel), tau, v, lane);
    if (panel.end == this->n()) return;
    const DenseView<const T> gram = long_product(v.by_columns, v.by_rows, lane);
    form_triangle<<<width, width, 0, lane.stream>>>(gram, tau, triangle_.view());
    dense::multiply_best<T>({1, v.by_rows.read_only(), triangle_.read_only(), 0, y_of(panel)}, lane.stream);
  }

  void update(Range panel, Range cols, const Lane<T>& lane) {
    const DenseView<T> c = this->below(panel.begin, cols);
    const DenseView<const T> weights = long_product(c, y_of(panel), lane);
    dense::multiply_best<T>({-1, weights, vectors_of(panel).by_columns.read_only(), 1, c}, lane.stream,
                            lane.spare);
  }

  // Enough for the weights of all columns, four times over.
  Index room_size() const { return 4 * round_up(this->n(), width) * width; }
  std::span<T> room() const { return std::span(room_.data(), room_.size()); }

  const Index width;

 private:
  struct Buffers {
    DeviceDense<T> by_columns, by_rows, y;

    Buffers(Index n, Index width) : by_columns(width, n), by_rows(n, width), y(n, width) {}
  };

  // Panels take two sets in turn, so that one can be factored while the last is applied.
  const Buffers& set_of(Range panel) const { return sets_[panel.begin / width % 2]; }
  Range rows_of(Range panel) const { return {0, this->n() - panel.begin}; }
  DenseView<T> y_of(Range panel) const { return set_of(panel).y.view().part(rows_of(panel), {0, width}); }
  Vectors<T> vectors_of(Range panel) const {
    const Vectors<T> whole{set_of(panel).by_columns.view(), set_of(panel).by_rows.view()};
    return whole.part(rows_of(panel), {0, panel.size()});
  }

  Buffers sets_[2] = {{this->n(), width}, {this->n(), width}};
  DeviceDense<T> triangle_{width, width};
  DeviceBuffer<T> room_{room_size()};
};

}  // namespace dwarfbench::qr
