// The passes of fft's reference, arranged to cross memory twice a step.
//
// A thread evolves a plane of the spectrum into its cache, and transforms it there along x and y. Then all
// threads transform along z, in place.

#include <omp.h>

#include "dwarfs/spectral/fft/transform.hpp"
#include "dwarfs/spectral/ft/host.hpp"

namespace dwarfbench::ft {
namespace {

template <class T> class Omp : public OnHost {
 public:
  explicit Omp(const Box& box)
      : OnHost(box),
        forward_(fft::plan_on_cpu<T>(whole_box(box, false))),
        along_z_(fft::plan_columns_on_cpu<T>(box.nz, box.plane(), true)) {
    for (int i = 0; i < std::min(box.nz, omp_get_max_threads()); ++i)
      workers_.push_back({Array<T>(2 * box.plane()), fft::plan_on_one_core<T>({{box.ny, box.nx}, 1, true})});
  }

 private:
  struct Worker {
    Array<T> plane;
    fft::CpuTransform<T> transform;
  };

  void transform_forward(const Array<T>& u) override { forward_(u.data(), spectrum.data()); }

  void advance(const Decay& decay, Array<T>& field) override {
#pragma omp parallel for schedule(static) num_threads(workers_.size())
    for (int z = 0; z < box.nz; ++z) {
      Worker& own = workers_[omp_get_thread_num()];
      for (int y = 0; y < box.ny; ++y) evolve_row(decay, z, y, own.plane.data());
      own.transform(own.plane.data(), field.data() + 2 * z * box.plane());
    }
    along_z_(field.data(), field.data());
  }

  fft::CpuTransform<T> forward_;
  fft::CpuTransform<T> along_z_;
  std::vector<Worker> workers_;
};

const auto registered = add_reference<Ft, Omp>({
    .name = "omp",
    .idea = "a plane is evolved and transformed in a core's cache, and then z in place",
});

}  // namespace
}  // namespace dwarfbench::ft
