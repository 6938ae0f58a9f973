// A scan in one pass, for the two top rungs.
#pragma once

#include "dwarfs/basics/look_back.cuh"
#include "dwarfs/basics/scan/tile.cuh"
#include "dwarfs/basics/sequence.cuh"

namespace dwarfbench::scan {

// A sum in the low half, and in the high half what it is the sum of.
using News = unsigned long long;
inline constexpr News of_tile = News{1} << 32;
inline constexpr News of_all_so_far = News{2} << 32;

// Where the tiles post their news, `Spacing` words apart, after the count of tiles that have started. It is
// all zero before a run.
template <int Spacing> struct Board {
  News* words;

  static Index words_for(Index n) { return (blocks_for(n, Tile::size) + Index{1}) * Spacing; }
  __device__ unsigned* next_tile() const { return reinterpret_cast<unsigned*>(words); }
  __device__ News& operator[](Index tile) const { return words[(tile + 1) * Spacing]; }
};

// A warp looks at 32 tiles at a time, with lane 0 at the nearest. Before the first tile the sum is 0.
template <int Spacing> __device__ Word sum_before(Board<Spacing> board, Index tile) {
  Word sum = 0;
  for (Index other = tile - 1 - lane_id();; other -= warp_size) {
    const News found = other >= 0 ? await(board[other]) : of_all_so_far;
    const unsigned finished = __ballot_sync(all_lanes, found >= of_all_so_far);
    const bool counts = finished == 0 || lane_id() < __ffs(finished);  // up to the nearest that is finished
    sum += sum_of_lanes(counts ? static_cast<Word>(found) : 0);
    if (finished != 0) return sum;
  }
}

// All that a block does. `in` may be `out`.
template <int Spacing>
__device__ void scan_next_tile(const Word* in, Word* out, Index n, Board<Spacing> board) {
  __shared__ Word before_tile;
  const unsigned number = take_tile(board.next_tile());
  Tile tile(in, n, number);
  if (threadIdx.x < warp_size) {
    if (lane_id() == 0) publish(board[number], of_tile | tile.total());
    const Word before = sum_before(board, number);
    if (lane_id() == 0) {
      publish(board[number], of_all_so_far | (before + tile.total()));
      before_tile = before;
    }
  }
  __syncthreads();
  tile.store(out, before_tile);
}

}  // namespace dwarfbench::scan
