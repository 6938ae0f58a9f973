#include "dwarfs/spectral/cufft_plan.cuh"
#include "dwarfs/spectral/ft/device.cuh"

namespace dwarfbench::ft {
namespace {

template <class T> struct Cufft : OnDevice {
  explicit Cufft(const Box& box) : OnDevice(box), plan(whole_box(box, false)) {}

  void transform_forward(cudaStream_t stream) override { plan.run(u.data(), spectrum.data(), false, stream); }

  void advance(int step, cudaStream_t stream) override {
    evolve(step, field.data(), stream);
    plan.run(field.data(), field.data(), true, stream);
  }

  fft::CufftPlan<T> plan;
};

const auto registered = add_library<Ft, Cufft>({
    .name = "cufft",
    .idea = "one 3-D plan; the inverse is in place, after rung 2's evolution",
    .version = fft::cufft_version,
});

}  // namespace
}  // namespace dwarfbench::ft
