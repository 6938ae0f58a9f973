// Exchanging rows. One after another, a panel's exchanges would be a chain of dependent loads and stores. So
// each row's origin is worked out first, and then all the rows of a column move at once.
#pragma once

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "dwarfs/dense/lu/lu.hpp"

namespace dwarfbench::lu {

// What the exchanges of a whole panel come to, for the two rows of one of its steps.
struct alignas(16) Move {
  int row, row_from;
  int pivot, pivot_from;
};

// Follows both rows back through the `count` steps from `first`, whose pivots are in shared memory.
__device__ inline Move trace_move(const int* pivots, int first, int count, int step) {
  Move move{first + step, first + step, pivots[step], pivots[step]};
#pragma unroll 8
  for (int earlier = count - 1; earlier >= 0; --earlier) {
    const int upper = first + earlier, lower = pivots[earlier];
    const auto undo = [&](int row) { return row == upper ? lower : row == lower ? upper : row; };
    move.row_from = undo(move.row_from);
    move.pivot_from = undo(move.pivot_from);
  }
  return move;
}

// Carries out this thread's move, if it has one, in a few columns from `first` on. wait() must hold it back
// until the threads with the other moves have read.
inline constexpr int moved_columns = 4;

template <class T, class Wait>
__device__ void move_rows(DenseView<T> a, Index first, Index end, bool has_move, Move move, Wait wait) {
  T upper[moved_columns];
  T lower[moved_columns];
  const Index count = has_move ? end - first : 0;
#pragma unroll
  for (int j = 0; j < moved_columns; ++j) {
    upper[j] = j < count ? a(first + j, move.row_from) : 0;
    lower[j] = j < count ? a(first + j, move.pivot_from) : 0;
  }
  wait();
#pragma unroll
  for (int j = 0; j < moved_columns; ++j) {
    if (j >= count) break;
    a(first + j, move.row) = upper[j];
    a(first + j, move.pivot) = lower[j];  // two steps with one pivot store the same value
  }
}

inline constexpr int widest_panel = 1024;
inline constexpr int tracing_threads = 128;

template <class Row> __global__ void trace_moves(const Row* pivots, Range panel, Move* moves) {
  __shared__ int of_panel[widest_panel];
  const auto count = static_cast<int>(panel.size());
  for (int step = threadIdx.x; step < count; step += tracing_threads)
    of_panel[step] = pivots[panel.begin + step];
  __syncthreads();
  const Index step = global_thread();
  if (step < count) moves[panel.begin + step] = trace_move(of_panel, panel.begin, count, step);
}

// A thread for each step of the panel.
template <class T>
__global__ void __launch_bounds__(widest_panel) exchange_rows(DenseView<T> a, Range cols, const Move* moves) {
  move_rows(a, cols.begin + Index{blockIdx.x} * moved_columns, cols.end, true, moves[threadIdx.x],
            [] { __syncthreads(); });
}

class Exchanges {
 public:
  explicit Exchanges(Index n) : moves_(n) {}

  void trace(const Index* pivots, Range panel, cudaStream_t stream) const {
    trace_moves<<<blocks_for(panel.size(), tracing_threads), tracing_threads, 0, stream>>>(pivots, panel,
                                                                                           moves_.data());
  }

  template <class T> void apply(DenseView<T> a, Range panel, Range cols, cudaStream_t stream) const {
    if (cols.size() == 0) return;
    exchange_rows<<<blocks_for(cols.size(), moved_columns), panel.size(), 0, stream>>>(
        a, cols, moves_.data() + panel.begin);
  }

 private:
  DeviceBuffer<Move> moves_;
};

}  // namespace dwarfbench::lu
