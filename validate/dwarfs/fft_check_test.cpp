// What the check of a transform can see.

#include "dwarfs/spectral/fft/fft_check.hpp"

#include "inputs/generators/philox.hpp"
#include "validate/dwarfs/fft_cases.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::fft_check_test {
namespace {

using namespace fft;

TEST(Fft, RootsOfTheCheckHaveTwiceTheDigits) {
  EXPECT_LT(WideRoots(12, false)(3).distance_to(Wide::of(0, -1)), 1e-28);
  EXPECT_LT(std::abs(WideRoots(6000, true)(5000).re.minus({0.5, 0})), 1e-28);
}

// A random signal, its check, and its transform.
template <class T> struct Checked {
  Dimensions shape;
  Signal<T> in{Array<T>::from(2 * shape.elements(), [](Index i) { return RandomStream{1, 0}.centred(i); })};
  Check<T> check{shape, in, one_process};

  Spectrum<T> transformed_as(const Dimensions& other) const {
    Spectrum<T> out{Array<T>(in.x.size())};
    plan_on_cpu<T>(other)(in.x.data(), out.y.data());
    return out;
  }
};

// Each of these would pass a round trip, and all but the scaling keep the norm.
TEST(Fft, CheckCatchesTheWrongTransform) {
  const Checked<float> one{{{16, 64}, 2}};
  ASSERT_TRUE(one.check(one.transformed_as(one.shape)).passed());
  EXPECT_FALSE(one.check(one.transformed_as({{16, 64}, 2, true})).passed()) << "the other sign";
  EXPECT_FALSE(one.check(one.transformed_as({{64, 16}, 2})).passed()) << "exchanged axes";
  EXPECT_FALSE(one.check(one.transformed_as({{1024}, 2})).passed()) << "one long axis";

  Spectrum<float> exchanged = one.transformed_as(one.shape);
  std::swap_ranges(&exchanged.y[2], &exchanged.y[4], &exchanged.y[64]);
  EXPECT_FALSE(one.check(exchanged).passed()) << "two elements out of order";

  Spectrum<float> scaled = one.transformed_as(one.shape);
  for (float& value : scaled.y) value *= 1.00002F;
  EXPECT_FALSE(one.check(scaled).passed()) << "a scale that is slightly off";
}

TEST(Fft, DirectSumsCatchWhatTheProjectionCannotSee) {
  const Checked<double> one{{{6, 10}, 2}};
  Spectrum<double> out = one.transformed_as(one.shape);
  for (Index i = 0; i < one.shape.elements(); ++i) {  // errors whose weighted sum is zero in every row
    const Wide error = projection_weight(i % 10).conjugate();
    const double size = i % 2 == 0 ? 1e-9 : -1e-9;
    out.y[2 * i] += size * error.re.value();
    out.y[2 * i + 1] += size * error.im.value();
  }
  const Verdict verdict = one.check(out);
  EXPECT_FALSE(verdict.passed());
  EXPECT_TRUE(mentions(verdict.detail, "part of y["));
}

TEST(Fft, CheckCatchesLostDigits) {
  const Checked<double> one{{{1000}, 3}};
  Spectrum<double> out = one.transformed_as(one.shape);
  ASSERT_TRUE(one.check(out).passed());
  for (double& value : out.y)
    value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & ~std::uint64_t{255});
  EXPECT_FALSE(one.check(out).passed());
}

// The longest row that is projected, where rounding hides most, and one that is compared element by element.
TEST(Fft, CheckCatchesOneElementOfALongTransform) {
  for (const Index n : {Index{1} << 20, Index{1} << 21}) {
    const Checked<float> one{{{n}}};
    Spectrum<float> out = one.transformed_as(one.shape);
    ASSERT_TRUE(one.check(out).passed()) << one.check(out).detail;
    out.y[n / 3] += static_cast<float>(0.01 * norm2_of(out.y, one_process) / std::sqrt(out.y.size()));
    EXPECT_FALSE(one.check(out).passed()) << n;
  }
}

}  // namespace
}  // namespace dwarfbench::test::fft_check_test
