#include "common/gpu/buffer.cuh"
#include "validate/dwarfs/fft_cases.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

TEST(GpuViews, FftGivesTheNasChecksums) {
  SKIP_WITHOUT_GPU();
  const auto transform = [](const fft::Dimensions& shape, std::vector<double> values) {
    const DeviceBuffer<double> in(values);
    const DeviceBuffer<double> out(in.size());
    const auto planned = fft::plan_on_gpu<double>(shape);
    planned(in.data(), out.data(), nullptr);
    out.download(values);
    return values;
  };
  expect_nas_ft_checksums(transform, 1e-12);
}

// Blocks that pass data to each other race only when the card is busy, and then the output changes from run
// to run.
TEST(GpuViews, FftRepeatsToTheBitOnAFullCard) {
  SKIP_WITHOUT_GPU();
  constexpr Index points = Index{1} << 24;
  const auto x = Array<double>::from(2 * points, [](Index i) { return i * i % 1021; });
  const DeviceBuffer<double> in(x);
  const DeviceBuffer<double> out(in.size());
  Array<double> first(x.size());
  Array<double> later(x.size());
  for (const Index n : {8192, 32768, 262144}) {
    const auto planned = fft::plan_on_gpu<double>({{n}, points / n});
    for (int run = 0; run < 4; ++run) {
      planned(in.data(), out.data(), nullptr);
      out.download(run == 0 ? first : later);
      EXPECT_TRUE(run == 0 || std::equal(first.begin(), first.end(), later.begin())) << n << " points";
    }
  }
}

}  // namespace
}  // namespace dwarfbench::test
