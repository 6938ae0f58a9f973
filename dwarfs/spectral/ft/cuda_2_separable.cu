// A mode's factor is recomputed, from a short table for each axis.
//
// Rung 1's evolution moves 56 bytes a point: it reads a factor, and writes the spectrum back. But the decay
// over any time is a product of three numbers, one for each axis. So the spectrum stays as it is, and two
// multiplications replace the array of factors; evolve_by_tables(), in device.cuh, is that kernel. In Nsight
// Compute, watch the evolution's DRAM traffic fall to 32 bytes a point.

#include "dwarfs/spectral/ft/planned.cuh"

namespace dwarfbench::ft {
namespace {

template <class T> struct Separable : Planned {
  explicit Separable(const Box& box) : Planned(box, plan_by_axes) {}
};

const auto registered = add_rung<Ft, Separable>({
    .name = "cuda-2-separable",
    .idea = "a mode's factor is recomputed, from a short table for each axis",
    .techniques = {Technique::recompute},
    .kernels = {"evolve_by_tables", "power_of_two_pass", "add_up_checksum"},
});

}  // namespace
}  // namespace dwarfbench::ft
