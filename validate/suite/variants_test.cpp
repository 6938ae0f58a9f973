// What must hold for every variant. A new one is picked up by itself.

#include "validate/support/variants.hpp"

#include <cmath>
#include <limits>

#include "common/base/text.hpp"
#include "common/measure/trial.hpp"
#include "validate/support/files.hpp"
#include "validate/support/program.hpp"

namespace dwarfbench::test::variants_test {
namespace {

// An early rung may skip a case, but not every case. The reference skips none.
void expect_right_on_awkward_sizes(const Subject& subject) {
  int ran = 0;
  for (const std::string& settings : test_cases(subject.workload)) {
    const auto problem = make_problem(subject.workload, subject.precision, settings);
    const Measurement result = measure_once(*problem, subject);
    if (result.status == Status::skipped && subject.variant.role != Role::reference) continue;
    EXPECT_STREQ(name_of(result.status), "ok") << settings << ": " << result.reason;
    ++ran;
  }
  EXPECT_GT(ran, 0);
}

void expect_right_with_every_tunable(const Subject& subject) {
  const auto problem = make_problem(subject.workload, subject.precision, "");
  for (std::size_t t = 0; t < subject.variant.info.tunables.size(); ++t) {
    for (const int value : subject.variant.info.tunables[t].values) {
      Tuning tuning = default_tuning(subject.variant);
      tuning.chosen[t].second = value;
      const Measurement result = measure(*problem, subject.variant, subject.precision, tuning,
                                         {.reps = 1, .warm_cache = true, .warm_up_s = 0});
      EXPECT_STREQ(name_of(result.status), "ok")
          << tuning.chosen[t].first << "=" << value << ": " << result.reason;
    }
  }
}

void expect_check_rejects_one_bad_element(AnyProblem& problem, double fraction_of_rms) {
  for (const ArrayRef& array : problem.output()) {
    const bool is_real = array.type == ElementType::f32 || array.type == ElementType::f64;
    const double squares = sum_over(array.size(), [&](Index i) { return std::pow(element(array, i), 2); });
    const double step =
        is_real ? fraction_of_rms * std::sqrt(squares / static_cast<double>(array.size())) : 1;
    for (const Index i : {Index{0}, array.size() / 3, array.size() - 1}) {
      const double right = element(array, i);
      std::vector<double> wrongs = {right + step, right - step};
      if (is_real)
        wrongs.insert(wrongs.end(),
                      {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()});
      for (const double wrong : wrongs) {
        set_element(array, i, wrong);
        EXPECT_FALSE(problem.check(0).passed())
            << array.name << "[" << i << "] = " << wrong << " for " << right;
      }
      set_element(array, i, right);
    }
  }
}

// On the first case that the variant takes.
void expect_check_can_fail(const Subject& subject) {
  for (const std::string& settings : test_cases(subject.workload)) {
    const auto problem = make_problem(subject.workload, subject.precision, settings);
    if (measure_once(*problem, subject).status == Status::skipped) continue;

    Trial trial(*problem, subject.variant, subject.precision, default_tuning(subject.variant));
    trial.upload(0);
    trial.run(false);
    trial.download();
    ASSERT_TRUE(problem->check(0).passed()) << problem->check(0).detail;
    expect_check_rejects_one_bad_element(*problem, subject.workload.info.detects);
    ASSERT_TRUE(problem->check(0).passed());

    trial.clear();  // all that a run does but the run itself
    trial.download();
    EXPECT_FALSE(problem->check(0).passed()) << "the last run's answer passed for an untouched output";
    return;
  }
  FAIL() << "the variant skipped every case";
}

const bool awkward = for_each_variant("", "AwkwardSizes", [](const Subject& subject) {
  expect_right_on_awkward_sizes(subject);
  expect_right_with_every_tunable(subject);
});

const bool rejects = for_each_variant("", "CheckCanFail", expect_check_can_fail);

// The instruction set is fixed when a process starts, so each needs a process of its own.
TEST(CpuReferences, AreRightWithEveryInstructionSetAndAnOddCountOfThreads) {
  const Scratch folder;
  for (const char* isa : {"baseline", "avx2"}) {
    const Outcome outcome = shell(
        folder, cat("cd \"$SOURCE\"; DWARFBENCH_ISA=", isa,
                    " OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive \"$(dirname \"$PLANTED\")/dwarfbench_tests\"",
                    " --gtest_filter='CpuAwkwardSizes.*_omp_*'"));
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_TRUE(mentions(outcome.out, "[       OK ] CpuAwkwardSizes.gemm_omp_f32"));
  }
}

}  // namespace
}  // namespace dwarfbench::test::variants_test
