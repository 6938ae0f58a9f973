// One kernel for a whole phase, with barriers across the grid.
//
// Most rounds and levels are now so short that the GPU spends them waiting for the host to read a list's size
// and launch again. Here every thread reads that size itself. In Nsight Systems the gaps between kernels are
// gone; in Nsight Compute, they come back as stalls at barriers.

#include "dwarfs/graph/maxflow/persistent.cuh"

namespace dwarfbench::maxflow {
namespace {

template <class T>
__global__ void __launch_bounds__(persistent_threads, 1)
    whole_phase(Preflow<T> state, Lists levels, Lists active) {
  for (;;) {
    const Height depth = search_levels(state, levels, ActiveBatch(active[0]));
    if (*active[0].size == 0) return;
    Budget budget(state.vertices, depth);
    for (int round = 0; budget.pays_for_round(*active[round].size); ++round) {
      push_listed(state, active, round);
      wait_for_grid();
      relabel_listed(state, active, round);
      wait_for_grid();
    }
    wait_for_grid();  // all have read the last size
    for (int step = 0; step < Lists::counters; ++step) {
      levels.empty(step);
      active.empty(step);
    }
    wait_for_grid();
  }
}

template <class T> struct Persistent : PushRelabel<T> {
  using PushRelabel<T>::PushRelabel;

  void drain(cudaStream_t stream) override {
    launch_resident(whole_phase<T>, persistent_blocks(this->state.vertices), persistent_threads, stream,
                    this->state, levels.emptied(stream), active.emptied(stream));
  }

  ListBuffers levels{this->state.vertices};
  ListBuffers active{this->state.vertices};
};

const auto registered = add_rung<Maxflow, Persistent>({
    .name = "cuda-4-persistent",
    .idea = "a whole phase in one kernel, without round trips to the host",
    .techniques = {Technique::inter_block_synchronization, Technique::kernel_fusion,
                   Technique::host_communication},
    .kernels = {"whole_phase"},
});

}  // namespace
}  // namespace dwarfbench::maxflow
