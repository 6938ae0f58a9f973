#include "common/gpu/buffer.cuh"
#include "dwarfs/monte_carlo/ep/factor.cuh"
#include "inputs/generators/philox.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

using ep::LogTable;

__global__ void replace_by_factors(const LogTable::Entry* entries, double* values, Index count) {
  __shared__ LogTable table;
  table.load(entries);
  for (Index i = threadIdx.x; i < count; i += blockDim.x) values[i] = table.factor(values[i]);
}

// Two of the roundings allowed are the host's.
TEST(GpuEp, TheTableGivesTheFactorToAFewRoundings) {
  SKIP_WITHOUT_GPU();
  std::vector<double> t;
  const RandomStream random{1, 0};
  for (int i = 0; i < 30000; ++i) {
    const double m = 0.5 + random.unit(i) / 2;
    t.insert(t.end(), {m, std::ldexp(m, -i % 64), 1 - std::ldexp(m, -i % 52)});
  }
  for (int i = 0; i < LogTable::intervals; ++i) {
    const double edge = 0.5 + 0.5 * i / LogTable::intervals;
    t.insert(t.end(), {edge, std::nextafter(edge, 0)});
  }
  const DeviceBuffer<LogTable::Entry> entries(LogTable::on_host());
  const DeviceBuffer<double> values(t);
  replace_by_factors<<<1, 256>>>(entries.data(), values.data(), values.size());
  std::vector<double> factors(t.size());
  values.download(factors);
  for (std::size_t i = 0; i < t.size(); ++i) {
    const double expected = std::sqrt(-2 * std::log(t[i]) / t[i]);
    ASSERT_NEAR(factors[i], expected, 8 * 0x1p-53 * expected) << "1 - t = " << 1 - t[i];
  }
}

}  // namespace
}  // namespace dwarfbench::test
