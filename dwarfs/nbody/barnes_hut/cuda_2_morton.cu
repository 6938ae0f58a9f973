// The same walk, with the bodies in Morton order.
//
// In the rung before, a warp's lanes want unrelated nodes. The build has already sorted the bodies, so here
// thread i takes the i-th of that order, and only its one store is scattered. A warp's bodies are now
// neighbours in space, and visit nearly the same nodes at nearly the same time. In Nsight Compute, watch the
// hit rate of L1 rise and the traffic from L2 fall.

#include "dwarfs/nbody/barnes_hut/walk_alone.cuh"

namespace dwarfbench::barnes_hut {
namespace {

constexpr int threads = 128;

template <class T> __global__ void walk_in_morton_order(Tree<T> tree, Vec3<T>* acceleration) {
  const Index i = global_thread();
  if (i >= tree.n) return;
  const Key<T> target = tree.sorted[i];
  acceleration[target.body] = walk_alone(tree, target.position);
}

template <class T> struct Morton : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void walk(const Tree<T>& tree, const Vec3<T>*, Vec3<T>* acceleration, cudaStream_t stream) override {
    walk_in_morton_order<<<blocks_for(tree.n, threads), threads, 0, stream>>>(tree, acceleration);
  }
};

const auto registered = add_rung<BarnesHut, Morton>({
    .name = "cuda-2-morton",
    .idea = "bodies in Morton order, so that a warp's walks are alike",
    .techniques = {Technique::spatial_blocking, Technique::reduce_branch_divergence},
    .kernels = {"walk_in_morton_order", "make_keys", "measure_seams", "join_runs", "place_nodes",
                "kick_and_drift"},
});

}  // namespace
}  // namespace dwarfbench::barnes_hut
