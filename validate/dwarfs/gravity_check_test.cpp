// What the check of gravity catches, and what it owns up to missing.

#include <cmath>

#include "common/base/text.hpp"
#include "inputs/generators/plummer.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::gravity_check_test {
namespace {

enum Output { position, velocity, acceleration };

const Workload& workload() { return find_workload("gravity"); }

std::unique_ptr<AnyProblem> solved(const char* precision, const std::string& settings,
                                   std::vector<Dataset> files = {}) {
  auto problem = make_problem(workload(), precision, settings, std::move(files));
  const Measurement result = measure_once(*problem, {workload(), workload().variant("omp"), precision});
  EXPECT_EQ(result.status, Status::ok) << settings << ": " << result.reason;
  return problem;
}

Verdict verdict_on_answer_of(AnyProblem& other, AnyProblem& problem) {
  for (const Output array : {position, velocity, acceleration})
    std::ranges::copy(other.output()[array].bytes(), problem.output()[array].bytes().begin());
  return problem.check(0);
}

TEST(GravityCheck, CatchesASkippedStep) {
  for (const auto& [precision, steps] : {std::pair{"f32", 2}, {"f32", 50}, {"f64", 400}}) {
    const auto problem = solved(precision, cat("n=200 steps=", steps));
    EXPECT_EQ(problem->check(0).note, "") << steps;
    EXPECT_FALSE(verdict_on_answer_of(*solved(precision, cat("n=200 steps=", steps - 1)), *problem).passed())
        << steps;
  }
}

TEST(GravityCheck, CatchesAnotherSoftening) {
  for (const char* steps : {"steps=1", "steps=5"}) {
    const Verdict verdict =
        verdict_on_answer_of(*solved("f32", cat(steps, " softening=0.0101")), *solved("f32", steps));
    EXPECT_FALSE(verdict.passed());
    EXPECT_TRUE(mentions(verdict.detail, "acceleration"));
  }
}

TEST(GravityCheck, CatchesOneSourceLeftOut) {
  constexpr Index n = 4000;
  Bodies<float> bodies = plummer_sphere<float>(n, 1, {0, n});
  const auto problem = solved("f32", "steps=1", {bodies_dataset(bodies)});
  bodies.mass[n - 1] = 0;
  EXPECT_FALSE(verdict_on_answer_of(*solved("f32", "steps=1", {bodies_dataset(bodies)}), *problem).passed());
}

TEST(GravityCheck, CatchesADriftByTheOldVelocity) {
  const auto problem = solved("f32", "steps=1 dt=0.001");
  const auto out = problem->output();
  for (Index i = 0; i < out[position].size(); ++i)
    set_element(out[position], i, element(out[position], i) - 1e-6 * element(out[acceleration], i));
  const Verdict verdict = problem->check(0);
  EXPECT_FALSE(verdict.passed());
  EXPECT_TRUE(mentions(verdict.detail, "position"));
}

const std::string chaotic = "n=20 dt=0.01 softening=0.05 steps=";

TEST(GravityCheck, SaysWhenItCannotFollowTheOrbits) {
  for (const char* precision : {"f32", "f64"})
    EXPECT_TRUE(mentions(solved(precision, chaotic + "3000")->check(0).note, "could hide a skipped step"));
}

TEST(GravityCheck, StillCatchesMuchWhenItCannotFollowTheOrbits) {
  const auto problem = solved("f64", chaotic + "3000");
  for (const ArrayRef& array : problem->output()) {
    const double right = element(array, 31);
    for (const double wrong : {right + 1e-4, std::nan(""), HUGE_VAL}) {
      set_element(array, 31, wrong);
      EXPECT_FALSE(problem->check(0).passed()) << array.name << " = " << wrong;
    }
    set_element(array, 31, right);
  }
  EXPECT_TRUE(
      mentions(verdict_on_answer_of(*solved("f64", chaotic + "2999"), *problem).detail, "centre of mass"));

  // Bodies at rest in one place agree with accelerations of zero.
  for (const ArrayRef& array : problem->output()) std::ranges::fill(array.bytes(), std::byte{});
  EXPECT_FALSE(problem->check(0).passed());
}

TEST(GravityCheck, RanksCheckTheirOwnBodiesAndAgree) {
  const std::string settings = "n=5 steps=4";
  const auto whole = solved("f64", settings);
  const double energy = whole->summary(0).real("energy");
  for (const int ranks : {2, 7}) {
    on_ranks(ranks, [&](const Group& group) {
      const auto part = make_problem(workload(), "f64", settings, {}, group);
      for (const Output array : {position, velocity, acceleration}) {
        for (Index i = 0; i < part->output()[array].size(); ++i)
          set_element(part->output()[array], i,
                      element(whole->output()[array], 3 * group.share(5).begin + i));
      }
      EXPECT_TRUE(part->check(0).passed());
      EXPECT_NEAR(part->summary(0).real("energy"), energy, 1e-15);
      if (group.rank() == 1) set_element(part->output()[acceleration], 0, 0);
      EXPECT_FALSE(part->check(0).passed());
    });
  }
}

}  // namespace
}  // namespace dwarfbench::test::gravity_check_test
