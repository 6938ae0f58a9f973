#include "dwarfs/spectral/fftw_plan.hpp"
#include "dwarfs/spectral/ft/host.hpp"

namespace dwarfbench::ft {
namespace {

// A base, so that the planner's arrays are gone before the spectrum is allocated.
struct Plans {
  explicit Plans(const Box& box) : forward(whole_box(box, false)), inverse(whole_box(box, true), true) {}

  fft::FftwPlan<double> forward;
  fft::FftwPlan<double> inverse;  // in place
};

template <class T> struct Fftw : Plans, OnHost {
  explicit Fftw(const Box& box) : Plans(box), OnHost(box) {}

  std::string note() const override { return inverse.note().empty() ? forward.note() : inverse.note(); }

  void transform_forward(const Array<T>& u) override { forward.run(u, spectrum); }

  void advance(const Decay& decay, Array<T>& field) override {
#pragma omp parallel for schedule(static) collapse(2)
    for (int z = 0; z < box.nz; ++z) {
      for (int y = 0; y < box.ny; ++y) evolve_row(decay, z, y, field.data() + 2 * z * box.plane());
    }
    inverse.run(field, field);
  }
};

const auto registered = add_library<Ft, Fftw>({
    .name = "fftw",
    .idea = "measured, threaded 3-D plans; the inverse is in place, after the evolution",
    .version = fft::version_of_fftw,
});

}  // namespace
}  // namespace dwarfbench::ft
