// What the rungs share: fft's transforms, which work out of place, and the array that the inverse reads.
#pragma once

#include "dwarfs/spectral/fft/tile.cuh"
#include "dwarfs/spectral/ft/device.cuh"

namespace dwarfbench::ft {

using Transform = fft::GpuTransform<double>;

// A launch, and a pass over memory, for each axis.
inline Transform plan_by_axes(const fft::Dimensions& shape) {
  return fft::chain_steps<double>(shape, fft::any_step<double>);
}

class Planned : public OnDevice {
 public:
  Planned(const Box& box, Transform (*plan)(const fft::Dimensions&))
      : OnDevice(box),
        evolved(u.size()),
        inverse(plan(whole_box(box, true))),
        forward_(plan(whole_box(box, false))) {}

 protected:
  void transform_forward(cudaStream_t stream) override { forward_(u.data(), spectrum.data(), stream); }

  void advance(int step, cudaStream_t stream) override {
    evolve(step, evolved.data(), stream);
    inverse(evolved.data(), field.data(), stream);
  }

  DeviceBuffer<double> evolved;
  Transform inverse;

 private:
  Transform forward_;
};

}  // namespace dwarfbench::ft
