// Count the tile first, and rank it afterwards.
//
// A tile learned its counts only by ranking its keys, so the tiles after it waited for all its votes, and
// each key's rank waited in a register. Counting alone needs no order, and is one atomic a key. With the
// counts known, the news goes out at once, and a vote gives a key its final place, where it goes straight
// away. The registers that this frees hold a larger tile, which writes longer runs. In Nsight Compute, watch
// the sectors written fall, and the DRAM throughput rise.

#include "dwarfs/basics/sort/one_sweep.cuh"

namespace dwarfbench::sort {
namespace {

constexpr int warps = 16;
constexpr int block_threads = warps * warp_size;

// Its arrays are indexed by a key's byte as it is, which saves flipping the sign of every key.
template <int Rows> struct SharedTile {
  static constexpr int size = Rows * block_threads;

  unsigned of_warp[warps][digits];  // a warp's count, and later the place of its next key
  unsigned shifts[digits];          // from a place in `sorted` to one in the output
  Key sorted[size];
};

// The lanes with one byte take the next places for it, in order. The last of them claims for all.
__device__ unsigned claim_place(unsigned* next_places, unsigned byte) {
  const unsigned peers = lanes_with(byte);
  const int last = warp_size - 1 - __clz(peers);
  const unsigned earlier = __popc(peers & ((1U << lane_id()) - 1));
  const unsigned first = lane_id() == last ? atomicAdd(&next_places[byte], earlier + 1) : 0;
  __syncwarp();  // before another lane claims for the same byte
  return __shfl_sync(all_lanes, first, last) + earlier;
}

// Only the last tile can be short, and the others need no bounds checks.
template <int Rows, bool IsWhole> __device__ void sweep_tile(const Sweep& job, Index number, unsigned size) {
  auto& tile = *dynamic_shared<SharedTile<Rows>>();
  const int warp = threadIdx.x / warp_size;
  const unsigned first = warp * Rows * warp_size + lane_id();
  const Key* from = job.from + number * tile.size + first;
  Key keys[Rows];
#pragma unroll
  for (int r = 0; r < Rows; ++r)
    keys[r] = IsWhole || first + r * warp_size < size ? __ldg(from + r * warp_size) : filler;

  for (int i = 0; i < digits; i += warp_size) tile.of_warp[warp][i + lane_id()] = 0;
  __syncwarp();
#pragma unroll
  for (int r = 0; r < Rows; ++r) atomicAdd(&tile.of_warp[warp][byte_of(keys[r], job.pass)], 1);
  __syncthreads();

  // The first threads have a digit each, and turn the warps' counts of it into their first places.
  const bool has_digit = threadIdx.x < digits;
  const unsigned own_byte = flip_sign(threadIdx.x, job.pass);
  const DigitNews<SharedTile<Rows>::size> news{job.news, number};
  unsigned count = 0;
  if (has_digit) {
    for (int w = 0; w < warps; ++w) count += tile.of_warp[w][own_byte];
    news.announce(count);
  }
  const unsigned digit_first = sum_before_thread<block_threads>(count);
  const unsigned start =
      number == 0 ? sum_before_thread<block_threads>(has_digit ? job.totals[threadIdx.x] : 0) : 0;
  if (has_digit) {
    for (unsigned w = 0, next = digit_first; w < warps; ++w) {
      const unsigned of_warp = tile.of_warp[w][own_byte];
      tile.of_warp[w][own_byte] = next;
      next += of_warp;
    }
  }
  __syncthreads();

#pragma unroll
  for (int r = 0; r < Rows; ++r) {
    asm volatile("" : "+r"(keys[r]));  // or the compiler would keep each byte from above in a register
    tile.sorted[claim_place(tile.of_warp[warp], byte_of(keys[r], job.pass))] = keys[r];
  }
  if (has_digit) tile.shifts[own_byte] = news.settle(start, count) - digit_first;
  __syncthreads();

#pragma unroll
  for (int r = 0; r < Rows; ++r) {
    const unsigned place = r * block_threads + threadIdx.x;
    const Key key = tile.sorted[place];
    if (IsWhole || place < size) job.to[tile.shifts[byte_of(key, job.pass)] + place] = key;
  }
}

template <int Rows> __global__ void __launch_bounds__(block_threads, 2) sweep_counting_first(Sweep job) {
  constexpr int whole = SharedTile<Rows>::size;
  const Index number = take_tile(job.next_tile);
  const Index left = job.n - number * whole;
  if (left >= whole) {
    sweep_tile<Rows, true>(job, number, whole);
  } else {
    sweep_tile<Rows, false>(job, number, left);
  }
}

template <int Rows> SweepKernel with_rows() {
  return {sweep_counting_first<Rows>, block_threads, SharedTile<Rows>::size, sizeof(SharedTile<Rows>)};
}

// A card with 64 KB a block always takes the smaller tile. Neither is a power of two: where all digits are
// equally frequent, their runs would then start in one bank.
SweepKernel kernel_for(int rows) {
  const bool has_room = current_gpu().shared_bytes_per_block > Index{sizeof(SharedTile<30>)};
  return rows == 30 && has_room ? with_rows<30>() : with_rows<23>();
}

template <class T> struct CountFirst : InSweeps {
  CountFirst(const Lengths& lengths, const Tuning& tuning)
      : InSweeps(lengths, kernel_for(tuning["keys_per_thread"])) {}
};

const auto registered = add_rung<Sort, CountFirst>({
    .name = "cuda-6-count-first",
    .idea = "count before ranking: earlier news, fewer registers, and larger tiles",
    .techniques = {Technique::reduce_register_usage, Technique::varying_work_per_thread,
                   Technique::reduce_synchronization},
    .kernels = {"sweep_counting_first", "count_all_digits"},
    .tunables = {{"keys_per_thread", {30, 23}}},
});

}  // namespace
}  // namespace dwarfbench::sort
