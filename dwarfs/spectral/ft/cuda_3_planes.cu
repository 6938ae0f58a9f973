// The passes along x and y meet in L2.
//
// A step is now four passes over memory, each at its bandwidth, so only their number can fall. Two of them
// stay within a plane, and a few planes fit in L2. fft's top rung runs those two in one launch, the second
// close behind the first. In Nsight Compute, watch a step's DRAM traffic fall from 128 bytes a point
// towards 96.

#include "dwarfs/spectral/ft/planned.cuh"

namespace dwarfbench::ft {
namespace {

template <class T> struct Planes : Planned {
  explicit Planes(const Box& box) : Planned(box, fft::plan_on_gpu<T>) {}
};

const auto registered = add_rung<Ft, Planes>({
    .name = "cuda-3-planes",
    .idea = "the passes along x and y meet in L2",
    .techniques = {Technique::spatial_blocking, Technique::inter_block_synchronization},
    .kernels = {"evolve_by_tables", "pipelined_passes", "power_of_two_pass", "add_up_checksum"},
});

}  // namespace
}  // namespace dwarfbench::ft
