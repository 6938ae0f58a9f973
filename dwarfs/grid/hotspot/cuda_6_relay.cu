// The steps shared among the warps of a block, as in a relay.
//
// One warp that holds twelve steps has no registers left. Its strip is so narrow that a fifth of it is halo,
// and it loads so little ahead that it spends much of its time waiting for memory. Here each of four warps
// takes four steps, and hands its rows to the next through shared memory. That leaves room for a strip three
// times as wide, with a third of the shuffles, and asynchronous copies fetch rows ahead without a register.
// The kernel is in relay.cuh, and the handing on in belt.cuh. In Nsight Compute, watch the stalls on the long
// scoreboard vanish, and the issue slots fill.

#include "dwarfs/grid/hotspot/relay.cuh"

namespace dwarfbench::hotspot {
namespace {

template <class T> struct Relay : OnDevice<T, relay_depth> {
  using OnDevice<T, relay_depth>::OnDevice;
  void advance(const Pass<T>& pass, cudaStream_t stream) override {
    advance_by_relay<FivePoints<T>>(pass, stream);
  }
};

const auto registered = add_rung<Hotspot, Relay>({
    .name = "cuda-6-relay",
    .idea = "a block's warps share the steps, and hand rows on through shared memory",
    .techniques = {Technique::dedicated_memories, Technique::reduce_register_usage, Technique::prefetching,
                   Technique::varying_work_per_thread},
    .kernels = {"relay_strips", "mirror_ring", "deep_strips"},
    .architecture = 80,  // for the copies, and for 84 KB of shared memory
    .beats_model = "it takes several steps in each pass over memory, and the model counts one",
});

}  // namespace
}  // namespace dwarfbench::hotspot
