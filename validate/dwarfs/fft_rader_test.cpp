// Rader's tables, tried on the host against the definition of the transform.

#include <gtest/gtest.h>

#include "dwarfs/spectral/fft/plan.hpp"
#include "dwarfs/spectral/fft/rader.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::test::fft_rader_test {
namespace {

using namespace fft;
using Points = std::vector<Complex<double>>;

Points direct_transform(const Points& x, bool inverse = false) {
  const Index n = std::ssize(x);
  const auto roots = roots_of_unity<double>(n);
  Points y(n);
  for (Index k = 0; k < n; ++k) {
    for (Index j = 0; j < n; ++j) y[k] = y[k] + x[j] * roots[j * k % n].flipped(inverse ? -1 : 1);
  }
  return y;
}

// Steps before 0 lead there, step 0 filters, and the later ones lead back.
void run_stage(const Rader<double>& plan, int step, Points& slots) {
  const RaderStage& stage = plan.stages[plan.stages.size() - 1 - std::abs(step)];
  for (int b = 0; b < stage.butterflies; ++b) {
    Points v(stage.radix);
    for (int j = 0; j < stage.radix; ++j) v[j] = slots[stage.first_slot(b) + j * stage.stride];
    if (step <= 0) v = direct_transform(v);
    const Complex<double> sum = v[0];
    const unsigned first = factor_index(step == 0 ? b : b % stage.stride, stage.radix);
    for (int k = 0; k < stage.radix && stage.factors >= 0; ++k)
      v[k] = v[k] * plan.factors.at(stage.factors + first + k * factor_pitch);
    if (step == 0 && b == 0) v[0] = v[0] + std::exchange(slots.back(), slots.back() + sum);
    if (step >= 0) v = direct_transform(v);
    for (int k = 0; k < stage.radix; ++k) slots[stage.first_slot(b) + k * stage.stride] = v[k];
  }
}

void expect_right(int n, bool inverse) {
  const Factoring factoring = best_convolution<float>(n, 28000);
  const Rader<double> plan(n, factoring, inverse);
  const RandomStream random{1, 0};
  Points x(n);
  for (Index j = 0; j < n; ++j) x[j] = {random.centred(2 * j), random.centred(2 * j + 1)};

  Points slots(factoring.length() + 1, {std::nan(""), 0});
  for (int j = 0; j < std::ssize(slots); ++j) slots.at(plan.scatter[j]) = j < n ? x[j] : Complex<double>{};
  const auto count = static_cast<int>(plan.stages.size());
  for (int step = 1 - count; step < count; ++step) run_stage(plan, step, slots);

  const Points y = direct_transform(x, inverse);
  for (int k = 0; k < n; ++k) {
    const Complex<double> error = slots.at(plan.gather[k]) - y[k];
    ASSERT_LE(std::hypot(error.re, error.im), 1e-12) << n << " points, element " << k;
  }
}

TEST(FftRader, TablesGiveTheTransform) {
  for (int n = 11; n < 400; ++n) {
    if (prime_factors(n).size() == 1) expect_right(n, n % 4 == 1);
  }
  for (const int n : {1009, 1031, 2017}) expect_right(n, false);
}

TEST(FftRader, PadsOnlyWhereItMust) {
  EXPECT_EQ(best_convolution<float>(1009, 28000).radices, (std::vector{16, 9, 7}));
  EXPECT_EQ(best_convolution<float>(1013, 28000).length(), 1012);
  EXPECT_GE(best_convolution<float>(1019, 28000).length(), 2 * 1019 - 3);  // 1,018 is twice a prime
  EXPECT_TRUE(best_convolution<float>(1019, 2000).radices.empty());
  EXPECT_TRUE(best_convolution<float>(1009, 1000).radices.empty());
}

}  // namespace
}  // namespace dwarfbench::test::fft_rader_test
