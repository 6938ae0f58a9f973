// Some of the roots from the FMA units.
//
// The special function unit takes eight cycles over a warp's roots, and the rest of an interaction fills
// little more than two of those eight issue slots. So a few of a thread's sixteen points take their roots
// from a polynomial, in the slots that were idle. That costs eight more instructions, and is as exact. In
// Nsight Compute, watch the issue slots fill again while the XU pipe stays busy.

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/coulomb/patch.cuh"
#include "dwarfs/nbody/coulomb/polynomial_rsqrt.hpp"

namespace dwarfbench::coulomb {
namespace {

// The polynomial's points are spread evenly, so that neither unit waits long for its turn.
template <int ByPolynomial>
__global__ void __launch_bounds__(warp_size) roots_from_both_units(Summation<float> all, float* potential) {
  constexpr int points = patch_rows * thread_columns;
  const auto inverse_root = [](float squared, int p) {
    return p * ByPolynomial % points < ByPolynomial ? polynomial_rsqrt(squared) : fast_rsqrt(squared);
  };
  sum_patch(all, potential, [](int c) { return c * warp_size + lane_id(); }, inverse_root);
}

template <class T> class BothUnits : public OnDevice<T> {
 public:
  BothUnits(const Extent& extent, const Tuning& tuning)
      : OnDevice<T>(extent), by_polynomial_(tuning["polynomials"]) {}

 private:
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    const auto kernel = by_polynomial_ == 3   ? roots_from_both_units<3>
                        : by_polynomial_ == 4 ? roots_from_both_units<4>
                                              : roots_from_both_units<5>;
    kernel<<<patches_of(all), warp_size, 0, stream>>>(all, potential);
  }

  int by_polynomial_;
};

const auto registered = add_rung<Coulomb, BothUnits, float>({
    .name = "cuda-7-both-units",
    .idea =
        "some of the roots from a polynomial, in the issue slots that the special function unit leaves idle",
    .techniques = {Technique::load_balancing, Technique::fast_math_functions},
    .kernels = {"roots_from_both_units"},
    .tunables = {{"polynomials", {3, 4, 5}}},
    .beats_model = "it computes once for a row what the model counts for every point",
});

}  // namespace
}  // namespace dwarfbench::coulomb
