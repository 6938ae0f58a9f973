#include "dwarfs/spectral/cufft_plan.cuh"

namespace dwarfbench::fft {
namespace {

template <class T> struct Cufft : OnDevice<T> {
  explicit Cufft(const Dimensions& shape) : OnDevice<T>(shape), plan(shape) {}

  void run(cudaStream_t stream) override {
    plan.run(this->x.data(), this->y.data(), this->shape.inverse, stream);
  }

  CufftPlan<T> plan;
};

const auto registered = add_library<Fft, Cufft>({
    .name = "cufft",
    .idea = "one batched plan, out of place",
    .version = cufft_version,
});

}  // namespace
}  // namespace dwarfbench::fft
