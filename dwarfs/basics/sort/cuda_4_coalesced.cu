// Sort the tile before writing it.
//
// A warp's 32 keys went to about as many sectors. Keys with one digit go to neighbouring places, so once the
// tile is in order in shared memory, a warp writes a few runs of them. In Nsight Compute, watch the sectors
// per store fall.

#include "dwarfs/basics/sort/counted.cuh"

namespace dwarfbench::sort {
namespace {

__global__ void __launch_bounds__(threads)
    scatter_in_runs(const Key* from, Key* to, Index n, int pass, const unsigned* running_counts) {
  const RankedTile tile(from, n, blockIdx.x, pass);
  tile.write_in_order(to, [&] { return keys_before(running_counts); });
}

template <class T> struct Coalesced : Counted {
  explicit Coalesced(const Lengths& lengths) : Counted(lengths, scatter_in_runs) {}
};

const auto registered = add_rung<Sort, Coalesced>({
    .name = "cuda-4-coalesced",
    .idea = "order the tile in shared memory, and write it in runs",
    .techniques = {Technique::coalesced_access, Technique::dedicated_memories},
    .kernels = {"scatter_in_runs", "count_digits", "scan_with_spaced_news"},
});

}  // namespace
}  // namespace dwarfbench::sort
