// One kernel for the whole search, with barriers across the grid.
//
// A deep graph has thousands of short rounds, and in each the GPU waits for two launches and for the host to
// read one number. Here every thread reads that number itself. A cooperative launch guarantees that all
// blocks are resident, so that they can wait for each other. In Nsight Systems the gaps between kernels are
// gone; in Nsight Compute, they come back as stalls at barriers.

#include <cooperative_groups.h>

#include "common/gpu/cooperative_launch.cuh"
#include "dwarfs/graph/sssp/window.cuh"

namespace dwarfbench::sssp {
namespace {

template <class T>
__global__ void __launch_bounds__(round_threads, round_blocks)
    all_rounds(Search<T> search, Widths<T> widths, Vertex source) {
  const auto grid = cooperative_groups::this_grid();
  search.start(source);
  for (Index round = 1;; ++round) {
    grid.sync();  // the last round's marks and tally are complete
    if (search.tally(round - 1).lowest == unreached<T>) return;
    search.pick(round, widths.window_of(search, round));
    grid.sync();  // and so is the frontier
    search.relax_picked(round);
    search.report_lowest(round);
  }
}

template <class T> struct Persistent : InRounds<T> {
  explicit Persistent(const WeightedGraph<T>& host) : InRounds<T>(host), widths(host) {}

  void search(Vertex source, T* distances, cudaStream_t stream) override {
    launch_cooperatively(all_rounds<T>, blocks, round_threads, stream, this->state(distances), widths,
                         source);
  }

  Widths<T> widths;
  int blocks = this->blocks_of(all_rounds<T>);
};

template <class T> using Rung = OnDevice<Persistent<T>, T>;

const auto registered = add_rung<Sssp, Rung>({
    .name = "cuda-5-persistent",
    .idea = "near-far in one kernel, without round trips to the host",
    .techniques = {Technique::inter_block_synchronization, Technique::kernel_fusion,
                   Technique::host_communication},
    .kernels = {"all_rounds"},
});

}  // namespace
}  // namespace dwarfbench::sssp
