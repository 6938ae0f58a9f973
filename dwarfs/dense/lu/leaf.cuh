// One kernel factors 32 columns. Each thread keeps a row in registers, and the blocks agree on every pivot
// through global memory.
#pragma once

#include "dwarfs/dense/lu/exchanges.cuh"
#include "dwarfs/dense/lu/largest.cuh"

namespace dwarfbench::lu {

inline constexpr int leaf_width = warp_size;
inline constexpr int most_leaf_threads = 512;

// A number on its way to other blocks. Each half shares an atomic word with a stamp, which says what step it
// belongs to. So it needs no flag and no fence, and arrives in one trip through L2.
struct alignas(16) Letter {
  unsigned long long words[2];

  __device__ void post(unsigned long long bits, unsigned stamp) {
    const unsigned long long upper = static_cast<unsigned long long>(stamp) << 32;
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(this), "l"(upper | (bits & 0xffffffff)),
                 "l"(upper | bits >> 32));
  }

  __device__ unsigned long long await(unsigned stamp) const {
    unsigned long long low = 0;
    unsigned long long high = 0;
    do {
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(this));
    } while (low >> 32 != stamp || high >> 32 != stamp);
    return high << 32 | (low & 0xffffffff);
  }
};

// For each column every block posts its best row: the rank of its entry, and then the row, with its place.
// Two sets take turns. A block can post for column k + 2 only after all have posted for k + 1, and so have
// read k.
struct Post {
  static constexpr int letters_per_row = leaf_width + 8;  // the place comes last; whole cache lines
  static constexpr int letters_per_block = 2 * (1 + letters_per_row);

  Letter* letters;

  __device__ Letter* ranks(int k) const { return letters + (2 * letters_per_row + k % 2) * gridDim.x; }
  __device__ Letter* row(int k, int block) const { return letters + (2 * block + k % 2) * letters_per_row; }
};

template <class T> struct Leaf {
  DenseView<T> a;
  Range cols;
  Range panel;  // whose other columns get the exchanges too
  Index* pivots;
  Post post;
};

// For one warp: the block that has the pivot of column k. All blocks find the same.
__device__ inline int await_winner(const Post& post, int k) {
  Rank best = 0;
  int best_block = 0;
  for (int block = lane_id(); block < gridDim.x; block += warp_size) {
    const Rank rank = post.ranks(k)[block].await(k + 1);
    if (rank > best) best_block = block;
    best = max(best, rank);
  }
  return __shfl_sync(all_lanes, best_block, lane_of_largest(best));
}

// Rows never move between threads: an exchange changes only where two of them will be stored. The registers
// turn by one for each column, so the column at hand is always row[0], and finished entries collect at the
// end.
template <class T> __global__ void __launch_bounds__(most_leaf_threads, 1) factor_leaf(Leaf<T> leaf) {
  __shared__ __align__(16) T pivot_rows[2][leaf_width];  // in turn, as a slow warp may still read the last
  __shared__ int pivots[leaf_width];
  const DenseView<T> a = leaf.a;
  const auto first = static_cast<int>(leaf.cols.begin);
  const auto width = static_cast<int>(leaf.cols.size());
  int place = first + static_cast<int>(global_thread());
  const bool exists = place < a.cols;

  T row[leaf_width];
#pragma unroll
  for (int j = 0; j < leaf_width; ++j) row[j] = exists && j < width ? a(first + j, place) : 0;

  const auto offer = [&](int k, T entry) {
    const Rank rank = exists && place >= k ? rank_of(entry) : 0;
    const bool leads = leads_block(rank);
    if (leads) leaf.post.ranks(k)[blockIdx.x].post(rank, k + 1);
    return leads;
  };

  bool leads = offer(first, row[0]);
#pragma unroll 1
  for (int step = 0; step < width; ++step) {
    const int k = first + step;
    const int live = width - step;
    T* pivot_row = pivot_rows[step % 2];
    if (leads) {
      Letter* letters = leaf.post.row(k, blockIdx.x);
      letters[leaf_width].post(place, k + 1);
#pragma unroll
      for (int j = 0; j < leaf_width; ++j) {
        if (j % 8 == 0 && j >= live) break;
        letters[j].post(__double_as_longlong(row[j]), k + 1);
      }
    }
    if (threadIdx.x < 2 * warp_size) {  // one warp fetches the row, and another its place
      const Letter* letters = leaf.post.row(k, await_winner(leaf.post, k));
      const int j = threadIdx.x;
      const auto bits = j < live || j == leaf_width ? letters[j].await(k + 1) : 0;
      if (j < leaf_width) pivot_row[j] = static_cast<T>(__longlong_as_double(bits));
      if (j == leaf_width) pivots[step] = static_cast<int>(bits);
    }
    __syncthreads();

    place = place == pivots[step] ? k : place == k ? pivots[step] : place;
    const T finished = place > k ? Divisor<T>{pivot_row[0]}.divide(row[0]) : row[0];
    const T multiplier = place > k ? finished : 0;

    // The next column goes first, so that its offer travels while the others are updated.
    row[0] = row[1] - multiplier * pivot_row[1];
    if (live > 1) leads = offer(k + 1, row[0]);
#pragma unroll
    for (int j = 2; j < leaf_width; ++j) row[j - 1] = row[j] - multiplier * pivot_row[j];
    row[leaf_width - 1] = finished;
  }

#pragma unroll
  for (int j = 0; j < leaf_width; ++j) {
    const int col = j - (leaf_width - width);
    if (exists && col >= 0) a(first + col, place) = row[j];
  }
  if (global_thread() < width) leaf.pivots[first + threadIdx.x] = pivots[threadIdx.x];

  // The warps of the grid share out the panel's other columns. Leaves start at multiples of moved_columns.
  const Move move = trace_move(pivots, first, width, min(lane_id(), width - 1));
  const Index stride = grid_threads() / warp_size * moved_columns;
  for (Index col = leaf.panel.begin + global_thread() / warp_size * moved_columns; col < leaf.panel.end;
       col += stride) {
    if (!leaf.cols.contains(col))
      move_rows(a, col, leaf.panel.end, lane_id() < width, move, [] { __syncwarp(); });
  }
}

}  // namespace dwarfbench::lu
