// A logarithm from a table, and one reciprocal root in place of a division and a root.
//
// The library's three functions take any argument, and each refines an estimate of its own: together they
// are most of the f64 work. Here t is known to be a normal number below 1. A table in shared memory leaves a
// series of seven terms, and the result is still good to a few roundings. In Nsight Compute, watch the FP64
// pipe's instructions fall.

#include "dwarfs/monte_carlo/ep/coordinates.hpp"
#include "dwarfs/monte_carlo/ep/device.cuh"
#include "dwarfs/monte_carlo/ep/factor.cuh"

namespace dwarfbench::ep {
namespace {

__global__ void table_pairs(const Job job, const LogTable::Entry* entries) {
  __shared__ BlockTally tally;
  __shared__ LogTable table;
  tally.clear();
  table.load(entries);
  const Stretch own = job.own_stretch();
  Coordinates random(own.start);
  const double2 sums = polar_sums(
      own.candidates, [&] { return random.next(); }, [&](double t) { return table.factor(t); }, tally);
  tally.add_to(*job.total, sums.x, sums.y);
}

template <class T> struct Table : OnDevice {
  using OnDevice::OnDevice;

  void launch(const Job& job, unsigned blocks, cudaStream_t stream) override {
    table_pairs<<<blocks, threads, 0, stream>>>(job, entries.data());
  }

  DeviceBuffer<LogTable::Entry> entries{LogTable::on_host()};
};

const auto registered = add_rung<Ep, Table>({
    .name = "cuda-3-table",
    .idea = "a logarithm from a table, and one reciprocal root",
    .techniques = {Technique::fast_math_functions, Technique::precompute, Technique::dedicated_memories},
    .kernels = {"table_pairs"},
});

}  // namespace
}  // namespace dwarfbench::ep
