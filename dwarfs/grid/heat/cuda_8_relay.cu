// Sixteen steps between synchronizations, shared among the warps of a block.
//
// At eight steps a pass, the rung before still waits for memory, and its warp has few registers left for
// more. Here four warps take four steps each, and hand their rows on through shared memory, so the block's
// own barrier is all that they need. HotSpot's cuda_6_relay.cu explains the kernel. In Nsight Compute, watch
// memory traffic a step halve, and the FP64 pipe fill.

#include "dwarfs/grid/heat/relayed.cuh"

namespace dwarfbench::heat {
namespace {

template <class T> using Rung = Relayed<hotspot::FivePoints<T>>;

const auto registered = add_rung<Heat, Rung>({
    .name = "cuda-8-relay",
    .idea = "sixteen steps between synchronizations, shared among a block's warps",
    .techniques = {Technique::reduce_synchronization, Technique::dedicated_memories, Technique::prefetching},
    .kernels = {"relay_strips", "mirror_ring", "deep_strips"},
    .beats_model = "it takes several steps in each pass over memory, and the model counts one",
});

}  // namespace
}  // namespace dwarfbench::heat
