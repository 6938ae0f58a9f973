// Several steps in each pass over memory, as the top rungs take them. The kernel is HotSpot's reference.

#include <algorithm>

#include "dwarfs/grid/heat/passes.hpp"

namespace dwarfbench::heat {
namespace {

template <class T> class Reference : public CpuVariant<Heat, T> {
 public:
  Reference(const Plate& plate, const Tuning& tuning)
      : plate_(plate),
        depth_(tuning["depth"]),
        tile_cols_(static_cast<int>(std::min<Index>(tuning["tile_cols"], plate.schedule.cols))),
        spare_(plate.schedule.rows * plate.schedule.cols, 0) {}

  void run(const Start& in, FinalState& out) override {
    const DenseView<T> result = out.temperature.view();
    run_in_passes(plate_, depth_, in.temperature.view(), result,
                  {spare_.data(), result.rows, result.cols, result.pitch},
                  [&](const Pass& pass) { hotspot::advance_on_cpu(pass, tile_cols_); });
  }

 private:
  const Plate& plate_;
  int depth_;
  int tile_cols_;
  Array<T> spare_;
};

const auto registered = add_reference<Heat, Reference>({
    .name = "omp",
    .idea = "several steps in each pass, on rows that stay in cache",
    .techniques = {Technique::spatial_blocking, Technique::recompute, Technique::vectorization},
    .tunables = {{"depth", {16, 1, 4, 8, 32}}, {"tile_cols", {512, 256, 2048}}},
    .beats_model = "it takes several steps in each pass over memory, and the model counts one",
});

}  // namespace
}  // namespace dwarfbench::heat
