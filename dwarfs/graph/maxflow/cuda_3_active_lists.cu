// Active lists: a round visits only the vertices that have excess, and a search only its frontier.
//
// After the first rounds, few vertices are active, yet every kernel reads them all. Here each step lists the
// vertices for the next. In Nsight Compute, see the DRAM bytes of a late round fall to almost nothing.

#include "dwarfs/graph/maxflow/lists.cuh"

namespace dwarfbench::maxflow {
namespace {

template <class T> __global__ void push_active(Preflow<T> state, Lists active, int round) {
  push_listed(state, active, round);
}

template <class T> __global__ void relabel_active(Preflow<T> state, Lists active, int round) {
  relabel_listed(state, active, round);
}

template <class T> __global__ void first_level(Preflow<T> state, Lists levels, List active) {
  start_search(state, levels, ActiveBatch(active));
}

template <class T> __global__ void next_level(Preflow<T> state, Lists levels, Height level, List active) {
  expand_level(state, levels, level, ActiveBatch(active));
}

template <class T> struct ActiveLists : PushRelabel<T> {
  using PushRelabel<T>::PushRelabel;

  void drain(cudaStream_t stream) override {
    const Preflow<T>& state = this->state;
    const auto size_of = [&](List list) { return host.fetch(list.size, stream); };
    for (;;) {
      const Lists levels = level_buffers.emptied(stream);
      const Lists active = active_buffers.emptied(stream);
      first_level<<<this->blocks, threads, 0, stream>>>(state, levels, active[0]);
      Height level = 1;
      for (int size = 0; (size = size_of(levels[level])) > 0; ++level)
        next_level<<<blocks_for(size, threads), threads, 0, stream>>>(state, levels, level, active[0]);

      int size = size_of(active[0]);
      if (size == 0) return;
      Budget budget(state.vertices, level);
      for (int round = 0; budget.pays_for_round(size); size = size_of(active[++round])) {
        push_active<<<blocks_for(size, threads), threads, 0, stream>>>(state, active, round);
        relabel_active<<<blocks_for(size, threads), threads, 0, stream>>>(state, active, round);
      }
    }
  }

  ListBuffers level_buffers{this->state.vertices};
  ListBuffers active_buffers{this->state.vertices};
  HostCopy<int> host;
};

const auto registered = add_rung<Maxflow, ActiveLists>({
    .name = "cuda-3-active-lists",
    .idea = "lists of the active vertices, and of the search's frontier",
    .techniques = {Technique::reduce_redundant_work, Technique::reduce_branch_divergence},
    .kernels = {"push_active", "relabel_active", "first_level", "next_level"},
});

}  // namespace
}  // namespace dwarfbench::maxflow
