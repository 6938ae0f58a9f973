// A stretch of candidates for each thread, computed as the benchmark's specification does.
//
// The generator is a recurrence, but a thread can skip to its own part of the sequence in a few products, and
// then needs nothing from the others. It multiplies in floating point, in halves of 23 bits, as machines
// without long integers had to. In Nsight Compute, see no DRAM traffic, and the FP64 and XU pipes busy.

#include "dwarfs/monte_carlo/ep/device.cuh"

namespace dwarfbench::ep {
namespace {

// x modulo a power of two.
__device__ double low_part(double x, double modulus) { return x - modulus * trunc(x * (1 / modulus)); }

// Of the four products of halves, that of the high ones is a multiple of 2^46, and the others are exact.
__device__ double next_state(double state) {
  constexpr double factor_high = NasRandom::multiplier >> 23;
  constexpr double factor_low = NasRandom::multiplier % (1 << 23);
  const double high = trunc(state * 0x1p-23);
  const double low = state - 0x1p23 * high;
  const double middle = low_part(factor_high * low + factor_low * high, 0x1p23);
  return low_part(0x1p23 * middle + factor_low * low, 0x1p46);
}

__global__ void direct_pairs(const Job job) {
  __shared__ BlockTally tally;
  tally.clear();
  const Stretch own = job.own_stretch();
  auto state = static_cast<double>(own.start.state);
  const auto next = [&] {
    state = next_state(state);
    return state * 0x1p-45 - 1;
  };
  const double2 sums = polar_sums(own.candidates, next, LibraryFactor{}, tally);
  tally.add_to(*job.total, sums.x, sums.y);
}

template <class T> struct Direct : OnDevice {
  using OnDevice::OnDevice;

  void launch(const Job& job, unsigned blocks, cudaStream_t stream) override {
    direct_pairs<<<blocks, threads, 0, stream>>>(job);
  }
};

const auto registered = add_rung<Ep, Direct>({
    .name = "cuda-1-direct",
    .idea = "a stretch of candidates a thread, with the generator in floating point",
    .kernels = {"direct_pairs"},
});

}  // namespace
}  // namespace dwarfbench::ep
