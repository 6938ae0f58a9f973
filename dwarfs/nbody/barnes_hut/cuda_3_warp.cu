// A walk a warp.
//
// In the rung before, a lane that opens one cell more than its neighbours falls behind them, so a warp's load
// still goes to many places, and the cache serves those in turn. Here the warp visits one node at a time, and
// a vote opens it if any lane must. A lane that took it whole sleeps until the walk has passed it, so each
// body still sums exactly its own nodes. In Nsight Compute, watch sectors per request fall to 1.

#include "dwarfs/nbody/barnes_hut/walk_together.cuh"

namespace dwarfbench::barnes_hut {
namespace {

constexpr int threads = 128;

template <class T> __global__ void walk_as_a_warp(Tree<T> tree, Vec3<T>* acceleration) {
  const Index i = global_thread();
  const Key<T> target = tree.sorted[min(i, tree.n - 1)];  // spare lanes repeat the last body
  const Vec3<T> total = walk_together(tree, target.position, 0, tree.end(), true);
  if (i < tree.n) acceleration[target.body] = total;
}

template <class T> struct Warp : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void walk(const Tree<T>& tree, const Vec3<T>*, Vec3<T>* acceleration, cudaStream_t stream) override {
    walk_as_a_warp<<<blocks_for(tree.n, threads), threads, 0, stream>>>(tree, acceleration);
  }
};

const auto registered = add_rung<BarnesHut, Warp>({
    .name = "cuda-3-warp",
    .idea = "a walk a warp, which opens a cell by vote",
    .techniques = {Technique::warp_centric_programming, Technique::warp_functions,
                   Technique::reduce_branch_divergence, Technique::coalesced_access},
    .kernels = {"walk_as_a_warp", "make_keys", "measure_seams", "join_runs", "place_nodes", "kick_and_drift"},
});

}  // namespace
}  // namespace dwarfbench::barnes_hut
