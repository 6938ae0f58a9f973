// What the top two rungs share: HotSpot's relay, without the power. A rung supplies the stage.
#pragma once

#include "dwarfs/grid/heat/device.cuh"
#include "dwarfs/grid/heat/passes.hpp"
#include "dwarfs/grid/hotspot/relay.cuh"

namespace dwarfbench::heat {
namespace {

template <class Stage> class Relayed : public OnDevice {
 public:
  explicit Relayed(const Plate& plate) : OnDevice(plate, hotspot::gpu_margin), plate_(plate) {}

  void run(cudaStream_t stream) override {
    run_in_passes(
        plate_, hotspot::relay_depth, start_.read_only(), result_.view(), spare_.view(),
        [&](const Pass& pass) { hotspot::advance_by_relay<Stage, /*Powered=*/false>(pass, stream); });
  }

 private:
  const Plate& plate_;
};

}  // namespace
}  // namespace dwarfbench::heat
