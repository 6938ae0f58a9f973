#include "dwarfs/spectral/fftw_plan.hpp"

namespace dwarfbench::fft {
namespace {

template <class T> struct Fftw : CpuVariant<Fft, T> {
  explicit Fftw(const Dimensions& shape) : plan(shape) {}

  void run(const Signal<T>& in, Spectrum<T>& out) override { plan.run(in.x, out.y); }
  std::string note() const override { return plan.note(); }

  FftwPlan<T> plan;
};

const auto registered = add_library<Fft, Fftw>({
    .name = "fftw",
    .idea = "one threaded plan, measured for up to twelve seconds",
    .version = version_of_fftw,
});

}  // namespace
}  // namespace dwarfbench::fft
