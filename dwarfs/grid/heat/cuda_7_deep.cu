// Eight steps between synchronizations, in a warp's registers.
//
// However cheap its synchronization, a step that goes through memory moves 16 bytes a cell. Here a warp walks
// down a strip, and recomputes a halo instead of waiting for its neighbours, as HotSpot's cuda_5_deep.cu
// does. With no power to carry along, twice as many steps fit in the registers. In Nsight Compute, watch
// memory traffic a step fall and the FP64 pipe fill.

#include <algorithm>

#include "dwarfs/grid/heat/device.cuh"
#include "dwarfs/grid/heat/passes.hpp"
#include "dwarfs/grid/hotspot/strip.cuh"

namespace dwarfbench::heat {
namespace {

constexpr int depth = 8;
constexpr int rows_ahead = 3;
static_assert(depth + 2 * rows_ahead <= hotspot::gpu_margin);
static_assert(depth <= 2 * hotspot::gpu_depth<double>);  // its kernel takes the steps that are left over

using Strip = hotspot::Strip<double, depth>;
using Row = Strip::Row;

__global__ void __launch_bounds__(warp_size) unheated_strips(const __grid_constant__ Pass pass, int height) {
  Strip strip(pass, height);
  Row ahead[rows_ahead];
  for (Row& row : ahead) row = strip.load_next().temperature;

  // Step s works one row behind step s - 1. The first 2 * depth rows only fill that line.
  Row north[depth] = {};
  Row here[depth] = {};
  for (int first = -2 * depth; first < strip.rows(); first += rows_ahead) {
#pragma unroll  // three rows take turns in each step, so the moves below become a renaming of registers
    for (int i = 0; i < rows_ahead; ++i) {
      Row made = std::exchange(ahead[i], strip.load_next().temperature);
#pragma unroll
      for (int s = 0; s < depth; ++s) {
        const Row south = made;
        made = strip.step(north[s], here[s], south, Row{});
        north[s] = std::exchange(here[s], south);
      }
      strip.store(first + i, made);
    }
  }
}

class Deep : public OnDevice {
 public:
  explicit Deep(const Plate& plate) : OnDevice(plate, hotspot::gpu_margin), plate_(plate) {
    // One strip for every warp that the card holds.
    const Index across = ceil_div(plate.schedule.cols, Strip::inner_cols);
    const Index bands = std::max<Index>(1, resident_blocks(unheated_strips, warp_size) / across);
    height_ = static_cast<int>(std::max<Index>(depth, ceil_div(plate.schedule.rows, bands)));
  }

  void run(cudaStream_t stream) override {
    run_in_passes(plate_, depth, start_.read_only(), result_.view(), spare_.view(), [&](const Pass& pass) {
      if (pass.steps < depth) return hotspot::advance_on_gpu(pass, stream);
      hotspot::mirror_edges(pass, stream);
      unheated_strips<<<Strip::count(pass, height_), warp_size, 0, stream>>>(pass, height_);
    });
  }

 private:
  const Plate& plate_;
  int height_;
};

template <class> using Rung = Deep;

const auto registered = add_rung<Heat, Rung>({
    .name = "cuda-7-deep",
    .idea = "eight steps between synchronizations, in a warp's registers",
    .techniques = {Technique::reduce_synchronization, Technique::register_blocking, Technique::recompute,
                   Technique::prefetching},
    .kernels = {"unheated_strips", "mirror_ring", "deep_strips"},
    .beats_model = "it takes several steps in each pass over memory, and the model counts one",
});

}  // namespace
}  // namespace dwarfbench::heat
