// No branch for a rejected candidate, and so several candidates at once.
//
// A fifth of the candidates are rejected, but hardly ever all 32 of a warp, so the branch saves nothing. It
// does cost instructions, and it fences each candidate's long chain of dependent operations off from the
// next. Here a rejected candidate gets a factor of zero, and the unrolled loop interleaves the chains. In
// Nsight Compute, watch the branch instructions fall, and the FP64 pipe's use rise.

#include "dwarfs/monte_carlo/ep/coordinates.hpp"
#include "dwarfs/monte_carlo/ep/device.cuh"
#include "dwarfs/monte_carlo/ep/factor.cuh"

namespace dwarfbench::ep {
namespace {

__global__ void branchless_pairs(const Job job, const LogTable::Entry* entries) {
  __shared__ BlockTally tally;
  __shared__ LogTable table;
  tally.clear();
  table.load(entries);
  const Stretch own = job.own_stretch();
  Coordinates random(own.start);
  double2 sums{};
#pragma unroll 4
  for (int i = 0; i < own.candidates; ++i) {
    const double x = random.next();
    const double y = random.next();
    const double t = x * x + y * y;
    const bool accepted = __double2hiint(t) < __double2hiint(1.0);  // t is never exactly 1
    const double unmasked = table.factor(t);
    const double factor = accepted ? unmasked : 0;
    sums.x += x * factor;
    sums.y += y * factor;
    const int ring = max(whole_part(x, factor), whole_part(y, factor));
    tally.count(accepted ? ring : rings);
  }
  tally.add_to(*job.total, sums.x, sums.y);
}

template <class T> struct Branchless : OnDevice {
  using OnDevice::OnDevice;

  void launch(const Job& job, unsigned blocks, cudaStream_t stream) override {
    branchless_pairs<<<blocks, threads, 0, stream>>>(job, entries.data());
  }

  DeviceBuffer<LogTable::Entry> entries{LogTable::on_host()};
};

const auto registered = add_rung<Ep, Branchless>({
    .name = "cuda-4-branchless",
    .idea = "rejection by a factor of zero, and four candidates at once",
    .techniques = {Technique::reduce_branch_divergence, Technique::loop_unrolling},
    .kernels = {"branchless_pairs"},
});

}  // namespace
}  // namespace dwarfbench::ep
