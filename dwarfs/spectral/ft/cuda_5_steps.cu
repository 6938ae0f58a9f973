// One read of the spectrum serves several steps.
//
// Every step reads the same spectrum, and none depends on the one before. Here a thread keeps its modes in
// registers, and evolves and transforms them for several steps, each into an array of its own. That leaves
// room for one block on an SM, so its tile is wider. The planes follow step by step, as before. In Nsight
// Compute, watch this kernel's DRAM reads fall to as little as a fifth of its writes.

#include "dwarfs/spectral/ft/along_z.cuh"

namespace dwarfbench::ft {
namespace {

constexpr int threads = 256;

template <int Nz>
__global__ void __launch_bounds__(threads, 1)
    evolve_several_steps(const EvolvingTile<double> tile, const Point* roots) {
  const Column<Nz> column(tile);
  Held modes;
  column.load(modes);
#pragma unroll 1
  for (int step = 0; step < tile.steps; ++step) {
    if (step > 0) __syncthreads();  // all have read the last step's exchange
    column.evolve_transform_and_store(modes, step, roots);
  }
}

int lines_for(const fft::Pass& /*pass*/, fft::LineNeeds needs) {
  const int lines = threads / needs.threads;
  const Index bytes = lines * fft::staggered_pitch<double>(needs.slots, lines) * sizeof(Point);
  return bytes <= current_gpu().shared_bytes_per_block ? lines : lines / 2;
}

template <class T> struct Steps : AlongZ {
  Steps(const Box& box, const Tuning& tuning) : AlongZ(box) {
    std::size_t free = 0;
    std::size_t total = 0;
    CUDA_CHECK(cudaMemGetInfo(&free, &total));
    const Index room = free * 3 / 4 / field.bytes().size();
    const Index most = std::clamp<Index>(room, 1, tuning["steps_at_once"]);
    const auto evenly = static_cast<int>(ceil_div(box.steps, ceil_div(box.steps, most)));
    plan([](auto nz) { return evolve_several_steps<decltype(nz)::value>; }, lines_for, evenly);
  }
};

const auto registered = add_rung<Ft, Steps>({
    .name = "cuda-5-steps",
    .idea = "one read of the spectrum serves the fused passes of several steps",
    .techniques = {Technique::register_blocking, Technique::kernel_fusion},
    .kernels = {"evolve_several_steps", "pipelined_passes", "power_of_two_pass", "add_up_checksum"},
    .tunables = {{"steps_at_once", {5, 2, 10}}},
});

}  // namespace
}  // namespace dwarfbench::ft
