#include "common/gpu/buffer.cuh"
#include "validate/dwarfs/options_views.hpp"
#include "validate/support/gpu.hpp"

namespace dwarfbench::test {
namespace {

TEST(GpuViews, OptionsPricesAPart) {
  SKIP_WITHOUT_GPU();
  using namespace options;
  expect_prices_a_part([](const Job<double>& job) {
    const DeviceBuffer<Terms<double>> terms(std::span(job.terms, job.options));
    const DeviceBuffer<Payoffs> sums(job.slots());
    const DeviceBuffer<Payoffs> prices(job.options);
    price_on_gpu(Job<double>{job, job.seed, terms.data(), sums.data(), prices.data()}, nullptr);
    sums.download(std::span(job.sums, job.slots()));
    prices.download(std::span(job.prices, job.options));
  });
}

}  // namespace
}  // namespace dwarfbench::test
