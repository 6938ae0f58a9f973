// The evolution is fused into the transform.
//
// The evolution crosses memory for two multiplications a point. Here the inverse transform begins along z,
// and scales each point on its way from the spectrum into the registers. A thread's points share x and y, so
// it needs one more factor for each, from a table that stays in L1. The planes follow as in rung 3. In Nsight
// Compute, see one launch fewer, and a step's DRAM traffic fall from 96 bytes a point towards 64.

#include "dwarfs/spectral/ft/along_z.cuh"

namespace dwarfbench::ft {
namespace {

template <int Nz>
__global__ void __launch_bounds__(fft::most_threads<double>(thread_points))
    evolve_and_transform(const EvolvingTile<double> tile, const Point* roots) {
  const Column<Nz> column(tile);
  Held modes;
  column.load(modes);
  column.evolve_transform_and_store(modes, 0, roots);
}

template <class T> struct Fused : AlongZ {
  explicit Fused(const Box& box) : AlongZ(box) {
    plan([](auto nz) { return evolve_and_transform<decltype(nz)::value>; }, fft::lines_per_tile<T>, 1);
  }
};

const auto registered = add_rung<Ft, Fused>({
    .name = "cuda-4-fused",
    .idea = "the evolution is fused into the pass along z",
    .techniques = {Technique::kernel_fusion},
    .kernels = {"evolve_and_transform", "pipelined_passes", "power_of_two_pass", "add_up_checksum"},
});

}  // namespace
}  // namespace dwarfbench::ft
