// The generator in integers.
//
// Each number cost rung 1 a dozen f64 operations and three truncations, on the units that the logarithm needs
// too. A 64-bit product wraps by itself, takes two instructions, and runs on units that were idle. With the
// state kept in the fraction of a double, one subtraction makes it a coordinate. In Nsight Compute, watch the
// instructions of the FP64 and XU pipes fall.

#include "dwarfs/monte_carlo/ep/coordinates.hpp"
#include "dwarfs/monte_carlo/ep/device.cuh"

namespace dwarfbench::ep {
namespace {

__global__ void integer_pairs(const Job job) {
  __shared__ BlockTally tally;
  tally.clear();
  const Stretch own = job.own_stretch();
  Coordinates random(own.start);
  const double2 sums = polar_sums(own.candidates, [&] { return random.next(); }, LibraryFactor{}, tally);
  tally.add_to(*job.total, sums.x, sums.y);
}

template <class T> struct Integer : OnDevice {
  using OnDevice::OnDevice;

  void launch(const Job& job, unsigned blocks, cudaStream_t stream) override {
    integer_pairs<<<blocks, threads, 0, stream>>>(job);
  }
};

const auto registered = add_rung<Ep, Integer>({
    .name = "cuda-2-integer",
    .idea = "the generator in integers, inside the fraction of a double",
    .techniques = {Technique::reduce_redundant_work},
    .kernels = {"integer_pairs"},
});

}  // namespace
}  // namespace dwarfbench::ep
