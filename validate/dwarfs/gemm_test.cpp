#include <bit>

#include "common/base/text.hpp"
#include "dwarfs/dense/gemm/gemm_check.hpp"
#include "dwarfs/dense/gemm/multiply.hpp"
#include "inputs/generators/dense.hpp"
#include "validate/dwarfs/gemm_views.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::gemm_test {
namespace {

using namespace gemm;

Dataset dataset_of(const Dimensions& shape, std::vector<double> a, std::vector<double> b) {
  Dataset file;
  file.keep("a", std::move(a), {shape.m, shape.k});
  file.keep("b", std::move(b), {shape.k, shape.n});
  return file;
}

const bool by_hand = for_each_variant("gemm", "KnownAnswer", [](const Subject& subject) {
  const auto problem = make_problem(subject.workload, subject.precision, "",
                                    {dataset_of({2, 2, 3}, {1, 2, 3, 4, 5, 6}, {7, 8, 9, 10, 11, 12})});
  const Measurement result = measure_once(*problem, subject);
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  const ArrayRef c = problem->output()[0];
  EXPECT_EQ((std::vector{element(c, 0), element(c, 1), element(c, 2), element(c, 3)}),
            (std::vector<double>{58, 64, 139, 154}));
  EXPECT_EQ(result.summary.real("sum_c"), 415);
  EXPECT_EQ(problem->work().flops, 24);
});

// Every rounding of such a sum falls the same way, which a tolerance for random data would call wrong.
const bool constant = for_each_variant("gemm", "LongPositiveSums", [](const Subject& subject) {
  for (const Index k : {10, 40, 300, 30000}) {
    const auto problem =
        make_problem(subject.workload, subject.precision, "",
                     {dataset_of({3, 9, k}, std::vector(3 * k, 0.1), std::vector(9 * k, 0.7))});
    const Measurement result = measure_once(*problem, subject);
    EXPECT_EQ(result.status, Status::ok) << "k=" << k << ": " << result.reason;
  }
});

Factors<float> random_factors(const Dimensions& shape) {
  return {random_dense<float>(shape.m, shape.k, {0, shape.m}, {1, 0}),
          random_dense<float>(shape.k, shape.n, {0, shape.k}, {1, 1})};
}

Product<float> product_of(const Factors<float>& in) {
  Product<float> out{{in.a.rows, in.b.cols, in.a.owned}};
  CpuMultiplier<float>()({1, in.a.view(), in.b.view(), 0, out.c.view()});
  return out;
}

TEST(Gemm, ProductOfTf32OperandsFailsTheF32Check) {
  for (const Index k : {16, 8192}) {
    const Dimensions shape{64, 64, k};
    const Factors<float> in = random_factors(shape);
    const Check<float> check(shape, in, one_process);
    EXPECT_TRUE(check(product_of(in)).passed());

    Factors<float> rounded = random_factors(shape);
    for (Dense<float>* factor : {&rounded.a, &rounded.b}) {
      for (float& value : factor->values)
        value = std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000) & ~0x1fffU);
    }
    EXPECT_FALSE(check(product_of(rounded)).passed()) << "k=" << k;
  }
}

TEST(Gemm, ToleranceIsTwiceTheRootOfKRoundings) {
  const Dimensions shape{200, 64, 4096};
  const Factors<float> in = random_factors(shape);
  const Verdict verdict = Check<float>(shape, in, one_process)(product_of(in));
  EXPECT_NEAR(verdict.tolerance / (2 * 0x1p-24 * 64), 1, 0.1);
  EXPECT_GT(verdict.error, verdict.tolerance / 100);
}

// The check's power depends on n and k alone, so two rows stand for the large size.
TEST(Gemm, OneElementOffByOnePercentFailsAtTheLargeSize) {
  const Dimensions shape{2, 8192, 8192};
  const Factors<float> in = random_factors(shape);
  const Check<float> check(shape, in, one_process);
  Product<float> out = product_of(in);
  ASSERT_TRUE(check(out).passed());
  const auto step = static_cast<float>(0.01 * norm2_of(out.c.values, one_process) / 128);
  for (Index i = 0; i < out.c.values.size(); i += 331) {
    const float right = std::exchange(out.c.values[i], out.c.values[i] + step);
    EXPECT_FALSE(check(out).passed()) << i;
    out.c.values[i] = right;
  }
}

TEST(Gemm, Bf16RoundsToTheNearestAndTiesToEven) {
  EXPECT_EQ(Bf16(1 + 0x1p-8F), 1);
  EXPECT_EQ(Bf16(1 + 0x3p-8F), 1 + 0x1p-6F);
  EXPECT_EQ(Bf16(-1 - 0x1.1p-8F), -1 - 0x1p-7F);
  const Dataset huge = dataset_of({1, 1, 1}, {3.4e38}, {1e-30});
  EXPECT_TRUE(mentions(refusal([&] { make_problem(find_workload("gemm"), "bf16", "", {huge}); }),
                       "too large for bf16"));
}

TEST(Gemm, Bf16CheckWantsF32SumsAndSeesOnePercentAtTheLargeSize) {
  const Workload& workload = find_workload("gemm");
  const auto problem = make_problem(workload, "bf16", "m=2 n=8192 k=8192");
  const Measurement result = measure_once(*problem, {workload, workload.variant("omp"), "bf16"});
  ASSERT_EQ(result.status, Status::ok) << result.reason;
  EXPECT_EQ(problem->check(0).note, "");
  EXPECT_EQ(problem->work().bytes, 2 * (2 + 8192) * 8192 + 4 * 2 * 8192);

  const ArrayRef c = problem->output()[0];
  const double right = element(c, 77);
  set_element(c, 77, right + 0.01 * result.summary.real("norm2_c") / 128);
  EXPECT_FALSE(problem->check(0).passed());
  set_element(c, 77, right);
  for (Index i = 0; i < c.size(); ++i) set_element(c, i, Bf16(static_cast<float>(element(c, i))));
  EXPECT_FALSE(problem->check(0).passed());
}

TEST(Gemm, TheRecordSaysWhenOnePercentCouldPass) {
  const Dimensions shape{1, 4096, 4096};
  Factors<float> in = random_factors(shape);
  EXPECT_EQ(Check<float>(shape, in, one_process)(product_of(in)).note, "");
  for (Dense<float>* factor : {&in.a, &in.b}) {
    for (float& value : factor->values) value = std::abs(value);
  }
  const Verdict verdict = Check<float>(shape, in, one_process)(product_of(in));
  EXPECT_TRUE(verdict.passed());
  EXPECT_TRUE(mentions(verdict.note, "could be off by"));
}

TEST(Gemm, ARowOfTinyValuesIsNotCalledWrong) {
  const Workload& workload = find_workload("gemm");
  const std::vector<double> b{0.1, 0.7, 0.3};
  const auto problem =
      make_problem(workload, "f64", "", {dataset_of({2, 1, 3}, {1, 2, 3, 1e-170, 3e-170, 7e-170}, b)});
  EXPECT_EQ(measure_once(*problem, {workload, workload.variant("omp"), "f64"}).status, Status::ok);
  const Dataset all_tiny = dataset_of({1, 1, 3}, {1e-170, 3e-170, 7e-170}, b);
  EXPECT_TRUE(mentions(refusal([&] { make_problem(workload, "f64", "", {all_tiny}); }), "cannot be checked"));
}

TEST(Gemm, NAloneMeansSquare) {
  const Workload& workload = find_workload("gemm");
  EXPECT_EQ(workload.resolve("tiny", {{"n", Index{9}}}, false).to_string(), "m=9 n=9 k=9");
  EXPECT_EQ(workload.resolve("tiny", {{"n", Index{9}}, {"k", Index{4}}}, false).to_string(), "m=9 n=9 k=4");
}

TEST(Gemm, FactorsThatDoNotFitAreRefused) {
  Dataset file;
  file.keep("a", std::vector(6, 1.0), {2, 3});
  file.keep("b", std::vector(4, 1.0), {2, 2});
  EXPECT_TRUE(mentions(refusal([&] { make_problem(find_workload("gemm"), "f32", "", {file}); }),
                       "A has 3 columns, but B has 2 rows"));
  const Dataset huge = dataset_of({1, 1, 1}, {1e30}, {1e30});
  EXPECT_TRUE(mentions(refusal([&] { make_problem(find_workload("gemm"), "f32", "", {huge}); }),
                       "too large for f32"));
}

TEST(Gemm, CpuKernelTakesViewsAlphaAndBeta) {
  expect_multiplies_views(
      [](Dense<double>& memory, const auto& place) { CpuMultiplier<double>(16)(place(memory.view())); });
}

TEST(Gemm, RanksCheckTheirOwnRowsAndAgree) {
  const auto whole = make_problem(find_workload("gemm"), "f64", "m=5 n=9 k=7");
  const Measurement expected =
      measure_once(*whole, {find_workload("gemm"), find_workload("gemm").variant("omp"), "f64"});
  on_ranks(7, [&](const Group& group) {
    const auto part = make_problem(find_workload("gemm"), "f64", "m=5 n=9 k=7", {}, group);
    const ArrayRef c = part->output()[0];
    for (Index i = 0; i < c.size(); ++i)
      set_element(c, i, element(whole->output()[0], group.share(5).begin * 9 + i));
    EXPECT_TRUE(part->check(0).passed());
    EXPECT_NEAR(part->summary(0).real("sum_c"), expected.summary.real("sum_c"), 1e-13);
    if (group.rank() == 2) set_element(c, 0, 100);
    EXPECT_FALSE(part->check(0).passed());
  });
}

}  // namespace
}  // namespace dwarfbench::test::gemm_test
