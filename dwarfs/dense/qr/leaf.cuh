// One kernel factors 32 columns, which its blocks keep in registers. They meet once for each column.
//
// A column's products with all 32 give its norm, its effect on those after it, and its overlap with the
// reflectors before it (householder.hpp). Every block posts its rows' part of those, and adds up all the
// parts.
#pragma once

#include <cuda/atomic>

#include "dwarfs/dense/qr/device.cuh"

namespace dwarfbench::qr {

inline constexpr int leaf_width = warp_size;
inline constexpr int leaf_warps = 8;
inline constexpr int leaf_threads = leaf_warps * warp_size;

// A warp's lanes lie 8 down by 4 across, so each has every eighth row and every fourth column.
inline constexpr int lanes_down = 8, lanes_across = 4, own_cols = leaf_width / lanes_across;

// A number on its way to other blocks. It is its own flag, so it arrives in one trip through L2: a slot is
// used once, and starts with all bits set, which no number that is posted has.
class Slot {
 public:
  static constexpr int empty_byte = 0xff;
  static constexpr long long empty = -1;

  __device__ void post(double value) {
    const long long bits = __double_as_longlong(value);
    Atomic(bits_).store(bits == empty ? empty - 1 : bits, cuda::memory_order_relaxed);  // both are NaN
  }
  __device__ long long peek() { return Atomic(bits_).load(cuda::memory_order_relaxed); }

 private:
  using Atomic = cuda::atomic_ref<long long, cuda::thread_scope_device>;
  long long bits_;
};

template <class T> struct Leaf {
  DenseView<T> a;  // from its diagonal down
  T* tau;
  Vectors<T> v;
  DenseView<T> gram;  // gets the upper triangle of V'V
  Slot* slots;        // for each column, a line from each block, and then one of the heads

  __host__ __device__ static Index slots_for(Index blocks) { return leaf_width * (blocks + 1) * leaf_width; }
};

// Adds up over the lanes of a column. Each trade halves what a lane has, until lane (down, across) has the
// total of sums[down].
__device__ inline double add_down(double (&sums)[own_cols]) {
#pragma unroll
  for (int half = own_cols / 2; half > 0; half /= 2) {
    const bool keeps_high = lane_id() & (half * lanes_across);
#pragma unroll
    for (int c = 0; c < half; ++c) {
      const double low = sums[c], high = sums[c + half];
      sums[c] = (keeps_high ? high : low) +
                __shfl_xor_sync(all_lanes, keeps_high ? low : high, half * lanes_across);
    }
  }
  return sums[0];
}

// What lane k knows of column k.
struct Column {
  double head;
  double product;  // of its tail with that of the column at hand
};

// From each warp's part of the products to their totals. All blocks add in one order, and so get the same
// bits. Each array is read between the same two barriers at which the other is written.
__device__ inline Column gather(Slot* lines, double part) {
  constexpr int at_once = 5;
  __shared__ double of_warp[leaf_warps][leaf_width];
  __shared__ double gathered[leaf_warps + 1][leaf_width];
  const int warp = threadIdx.x / warp_size;
  const int blocks = gridDim.x;
  const auto total = [](const auto& parts) {
    const auto pair = [&](int i) { return parts[i][lane_id()] + parts[i + 1][lane_id()]; };
    return (pair(0) + pair(2)) + (pair(4) + pair(6));
  };

  of_warp[warp][lane_id()] = part;
  __syncthreads();
  if (warp == 0) lines[blockIdx.x * leaf_width + lane_id()].post(total(of_warp));

  double sum = 0;
  for (int first = warp; first <= blocks; first += at_once * leaf_warps) {
    long long bits[at_once];
    for (bool waiting = true; waiting;) {
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        const int line = first + i * leaf_warps;
        bits[i] = line <= blocks ? lines[line * leaf_width + lane_id()].peek() : 0;
      }
      waiting = false;
      for (const long long each : bits) waiting |= each == Slot::empty;
    }
#pragma unroll
    for (int i = 0; i < at_once; ++i) {
      const double value = __longlong_as_double(bits[i]);
      first + i* leaf_warps == blocks ? gathered[leaf_warps][lane_id()] = value : sum += value;
    }
  }
  gathered[warp][lane_id()] = sum;
  __syncthreads();
  return {gathered[leaf_warps][lane_id()], total(gathered)};
}

// A thread's part of the leaf, in f64 whatever T is. After every four columns the registers turn by one, so
// the column at hand is always among the first, and finished ones collect at the end. Lanes count columns
// likewise.
template <int Rows> struct Share {
  static constexpr int top_rows = leaf_width / lanes_down;  // only these can meet the diagonal

  double at[Rows][own_cols];
  int first_row = global_thread() / warp_size * Rows * lanes_down + lane_id() / lanes_across;
  int across = lane_id() % lanes_across;

  __device__ int row(int i) const { return first_row + i * lanes_down; }
  __device__ bool is_in_tail(int i, int j) const { return i >= top_rows || row(i) > j; }

  template <class Visit> __device__ void for_each(Visit visit) {
#pragma unroll
    for (int c = 0; c < own_cols; ++c) {
#pragma unroll
      for (int i = 0; i < Rows; ++i) visit(at[i][c], row(i), c * lanes_across + across);
    }
  }

  __device__ void post_heads(int j, Slot* line) const {
#pragma unroll
    for (int i = 0; i < top_rows; ++i) {
      if (row(i) != j) continue;
      for (int c = 0; c < own_cols; ++c) line[c * lanes_across + across].post(at[i][c]);
    }
  }

  // Fetches column j's tail from the lanes that have it, and returns the warp's part of the products.
  __device__ double multiply(int j, double (&tail)[Rows]) const {
    double sums[own_cols] = {};
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      tail[i] = __shfl_sync(all_lanes, is_in_tail(i, j) ? at[i][0] : 0, j % lanes_across, lanes_across);
      for (int c = 0; c < own_cols; ++c) sums[c] += tail[i] * at[i][c];
    }
    return add_down(sums);
  }

  // Lane k brings the weight of v in column k.
  __device__ void reflect(int j, const double (&tail)[Rows], const Reflector& reflector, double weight) {
    double weights[own_cols];
#pragma unroll
    for (int c = 0; c < own_cols; ++c) weights[c] = __shfl_sync(all_lanes, weight, c * lanes_across + across);
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      const bool is_head = i < top_rows && row(i) == j;
      const double v = is_head ? 1 : tail[i] * reflector.scale;
      for (int c = 0; c < own_cols; ++c) at[i][c] -= v * weights[c];
      if (across == j % lanes_across)
        at[i][0] = is_in_tail(i, j) ? v : is_head ? reflector.diagonal : at[i][0];
    }
  }

  __device__ void turn() {
#pragma unroll
    for (auto& of_row : at) {
      const double first = of_row[0];
      for (int c = 1; c < own_cols; ++c) of_row[c - 1] = of_row[c];
      of_row[own_cols - 1] = first;
    }
  }
};

// Zeros fill out a short or narrow leaf, and their reflectors do nothing.
template <class T, int Rows> __global__ void __launch_bounds__(leaf_threads, 1) factor_leaf(Leaf<T> leaf) {
  Share<Rows> mine;
  mine.for_each(
      [&](double& value, int row, int col) { value = leaf.a.contains(col, row) ? leaf.a(col, row) : 0; });

#pragma unroll 1
  for (int turned = 0; turned < leaf_width; turned += lanes_across) {
    const int col = (turned + lane_id()) % leaf_width;
#pragma unroll 1
    for (int j = turned; j < turned + lanes_across; ++j) {
      Slot* lines = leaf.slots + j * (gridDim.x + 1) * leaf_width;
      if (global_thread() < warp_size) mine.post_heads(j, lines + gridDim.x * leaf_width);
      double tail[Rows];
      const Column own = gather(lines, mine.multiply(j, tail));
      const Reflector reflector(__shfl_sync(all_lanes, own.head, j - turned),
                                __shfl_sync(all_lanes, own.product, j - turned));
      const double with_v = reflector.times(own.head, own.product);
      mine.reflect(j, tail, reflector, col > j ? reflector.tau * with_v : 0);
      if (global_thread() / warp_size != leaf_warps - 1) continue;
      leaf.gram(col, j) = col < j ? with_v : 0;
      if (col == j && j < leaf.a.rows) leaf.tau[j] = reflector.tau;
    }
    mine.turn();
  }

  mine.for_each([&](double value, int row, int col) {
    if (!leaf.a.contains(col, row)) return;
    leaf.a(col, row) = value;
    leaf.v.by_rows(row, col) = leaf.v.by_columns(col, row) = row > col ? value : row == col ? 1 : 0;
  });
}

}  // namespace dwarfbench::qr
