// A radix sort.
//
// The network passes over memory more than a hundred times. Counting needs no comparisons: a key's place is
// the number of keys with a smaller digit, plus the earlier ones with its own, and four passes sort 32 bits.
// Each thread writes its keys straight to their places. In Nsight Compute, look at the sectors per store.

#include "dwarfs/basics/sort/counted.cuh"

namespace dwarfbench::sort {
namespace {

__global__ void __launch_bounds__(threads)
    scatter_directly(const Key* from, Key* to, Index n, int pass, const unsigned* running_counts) {
  __shared__ unsigned shifts[digits];
  const RankedTile tile(from, n, blockIdx.x, pass);
  shifts[threadIdx.x] = keys_before(running_counts) - tile.digit_first;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < keys_per_thread; ++k) {
    if (tile.places[k] < tile.size) to[shifts[digit_of(tile.keys[k], pass)] + tile.places[k]] = tile.keys[k];
  }
}

template <class T> struct Radix : Counted {
  explicit Radix(const Lengths& lengths) : Counted(lengths, scatter_directly) {}
};

const auto registered = add_rung<Sort, Radix>({
    .name = "cuda-3-radix",
    .idea = "count, scan and scatter, a byte at a time",
    .techniques = {Technique::reduce_redundant_work, Technique::warp_functions},
    .kernels = {"scatter_directly", "count_digits", "scan_with_spaced_news"},
});

}  // namespace
}  // namespace dwarfbench::sort
