// A threaded FFTW plan that owns itself.
#pragma once

#include <fftw3.h>
#include <omp.h>

#include <algorithm>
#include <memory>

#include "common/workload/precisions.hpp"
#include "dwarfs/spectral/fft/fft.hpp"

namespace dwarfbench::fft {

// FFTW has a function for each precision.
#define FFTW(name) routine_for<T>(fftwf_##name, fftw_##name)

inline std::string version_of_fftw() { return fftw_version; }

template <class T> class FftwPlan {
 public:
  explicit FftwPlan(const Dimensions& shape, bool in_place = false) {
    if (FFTW(init_threads)() == 0) throw std::runtime_error("FFTW could not start its threads");
    FFTW(plan_with_nthreads)(omp_get_max_threads());

    // The planner looks at the clock only between trials, and a trial of a small case takes microseconds.
    FFTW(set_timelimit)(std::min(12.0, 0.05 + 1e-6 * static_cast<double>(shape.elements())));

    std::vector<fftw_iodim64> axes;
    Index stride = shape.points();
    for (const Index extent : shape.extents) {
      stride /= extent;
      axes.push_back({extent, stride, stride});
    }
    const fftw_iodim64 batch{shape.batch, shape.points(), shape.points()};

    // Measuring overwrites the arrays, so it gets its own, aligned and placed as the real ones are.
    Array<T> in(2 * shape.elements(), 0);
    Array<T> out(in_place ? 0 : in.size(), 0);
    const auto plan = [&](unsigned flags) {
      return FFTW(plan_guru64_dft)(static_cast<int>(axes.size()), axes.data(), 1, &batch, pairs(in),
                                   pairs(in_place ? in : out), shape.inverse ? FFTW_BACKWARD : FFTW_FORWARD,
                                   FFTW_MEASURE | FFTW_PRESERVE_INPUT | flags);
    };
    plan_.reset(plan(0));
    if (!plan_) throw Skip("FFTW has no plan for this shape");

    // Out of time, the planner falls back on its estimate, and leaves no wisdom of a measured plan.
    measured_ = std::unique_ptr<Plan, Destroy>(plan(FFTW_WISDOM_ONLY)) != nullptr;
  }

  std::string note() const {
    return measured_
               ? ""
               : "FFTW's planner ran out of time, so this plan is estimated and may be slower than its best";
  }

  // They are one array if, and only if, the plan is in place.
  void run(const Array<T>& in, Array<T>& out) const { FFTW(execute_dft)(plan_.get(), pairs(in), pairs(out)); }

 private:
  using Pair = T[2];
  using Plan = std::conditional_t<std::is_same_v<T, float>, fftwf_plan_s, fftw_plan_s>;

  struct Destroy {
    void operator()(Plan* plan) const { FFTW(destroy_plan)(plan); }
  };

  static Pair* pairs(const Array<T>& values) {
    return reinterpret_cast<Pair*>(const_cast<T*>(values.data()));
  }

  std::unique_ptr<Plan, Destroy> plan_;
  bool measured_ = false;
};

#undef FFTW

}  // namespace dwarfbench::fft
