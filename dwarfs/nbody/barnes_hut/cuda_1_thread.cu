// A walk a thread, with the bodies in the order of the input.
//
// A tree code is hard on a GPU in three ways: the tree is irregular, it is reached through indices, and its
// natural walk is recursive. builder.hpp and tree.hpp deal with the first and the last, and this rung shows
// the second. A warp's bodies are anywhere in space, so a few nodes below the root its lanes part for good.
// Each load then fetches 32 nodes from 32 places, and each lane's next address waits for it. In Nsight
// Compute, see nearly 32 sectors a request, few hits in L1, and warps stalled on the long scoreboard.

#include "dwarfs/nbody/barnes_hut/build_on_gpu.cuh"
#include "dwarfs/nbody/barnes_hut/walk_alone.cuh"

namespace dwarfbench::barnes_hut {
namespace {

constexpr int threads = 128;

template <class T>
__global__ void walk_in_input_order(Tree<T> tree, const Vec3<T>* position, Vec3<T>* acceleration) {
  const Index i = global_thread();
  if (i < tree.n) acceleration[i] = walk_alone(tree, position[i]);
}

template <class T> struct Thread : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void walk(const Tree<T>& tree, const Vec3<T>* position, Vec3<T>* acceleration,
            cudaStream_t stream) override {
    walk_in_input_order<<<blocks_for(tree.n, threads), threads, 0, stream>>>(tree, position, acceleration);
  }
};

const auto registered = add_rung<BarnesHut, Thread>({
    .name = "cuda-1-thread",
    .idea = "a walk a thread, with the bodies in the order of the input",
    .kernels = {"walk_in_input_order", "make_keys", "measure_seams", "join_runs", "place_nodes",
                "kick_and_drift"},
});

}  // namespace
}  // namespace dwarfbench::barnes_hut
