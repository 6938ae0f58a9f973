// What the check of barnes_hut rejects, and the inputs that are refused.

#include <algorithm>

#include "common/base/text.hpp"
#include "validate/dwarfs/table_of_bodies.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::barnes_hut_check_test {
namespace {

const Workload& workload() { return find_workload("barnes_hut"); }

std::unique_ptr<AnyProblem> solved(const std::string& settings, const std::string& precision = "f32") {
  auto problem = make_problem(workload(), precision, settings);
  const Measurement result = measure_once(*problem, {workload(), workload().variant("omp"), precision});
  EXPECT_EQ(result.status, Status::ok) << settings << ": " << result.reason;
  return problem;
}

// The verdict of one case on the answer to another.
Verdict verdict_on(const std::string& asked, const std::string& answered) {
  const auto problem = make_problem(workload(), "f32", asked);
  const auto other = solved(answered);
  const std::vector<ArrayRef> from = other->output(), to = problem->output();
  for (std::size_t k = 0; k < to.size(); ++k) std::ranges::copy(from[k].bytes(), to[k].bytes().begin());
  return problem->check(0);
}

TEST(BarnesHutCheck, RejectsALooserOpeningTest) {
  EXPECT_TRUE(verdict_on("n=2000 steps=1 theta=0.5", "n=2000 steps=1 theta=0.5").passed());
  const Verdict verdict = verdict_on("n=2000 steps=1 theta=0.5", "n=2000 steps=1 theta=0.501");
  EXPECT_FALSE(verdict.passed());
  EXPECT_TRUE(mentions(verdict.detail, "acceleration["));
}

TEST(BarnesHutCheck, HoldsEachBodyToTheDirectSum) {
  const Verdict verdict = verdict_on("steps=1 theta=0", "steps=1 theta=0.3");
  EXPECT_FALSE(verdict.passed());
  EXPECT_TRUE(mentions(verdict.detail, "from the direct sum"));
}

TEST(BarnesHutCheck, RejectsASkippedStep) {
  for (const int steps : {1, 2, 8})
    EXPECT_FALSE(verdict_on(cat("steps=", steps + 1), cat("steps=", steps)).passed()) << steps;
}

TEST(BarnesHutCheck, SeesOneWrongBodyThatHasNoDirectSum) {
  const auto problem = solved("n=9000 steps=1");
  EXPECT_EQ(problem->check(0).note, "");
  const ArrayRef acceleration = problem->output()[2];
  for (Index i = 0; i < acceleration.size(); i += 397) {
    const double right = element(acceleration, i);
    set_element(acceleration, i, right + 0.004);  // the rms is 0.47
    EXPECT_TRUE(mentions(problem->check(0).detail, cat("acceleration[", i / 3)));
    set_element(acceleration, i, right);
  }
}

TEST(BarnesHutCheck, ALongRunSaysWhatItCannotSeeAndStillChecksTheLastStep) {
  EXPECT_EQ(solved("steps=2")->check(0).note, "");
  const auto problem = solved("n=100 steps=200 dt=0.01");
  EXPECT_TRUE(mentions(problem->check(0).note, "skipped step before the last"));
  for (const ArrayRef& array : problem->output()) {
    const double right = element(array, 7);
    for (const double wrong : {right + 0.01, std::numeric_limits<double>::quiet_NaN(), 1e30}) {
      set_element(array, 7, wrong);
      EXPECT_FALSE(problem->check(0).passed()) << array.name << " " << wrong;
    }
    set_element(array, 7, right);
  }
}

// Of three bodies on a line, the last two at 1 and x.
std::string refusal_of(double x, double mass, const char* precision, const char* settings) {
  const Dataset file =
      table_of_bodies({5, 0, 0, 0, 0, 0, mass, 1, 0, 0, 0, 0, 0, mass, x, 0, 0, 0, 0, 0, mass});
  return refusal([&] { make_problem(workload(), precision, cat("steps=1 ", settings), {file}); });
}

TEST(BarnesHut, CoincidentBodiesNeedSoftening) {
  EXPECT_TRUE(mentions(refusal_of(1, 1, "f64", "softening=0"), "bodies 1 and 2 (counting from 0) coincide"));
  EXPECT_TRUE(mentions(refusal_of(1 + 1e-9, 1, "f32", "softening=1e-20"), "set a softening above"));
  EXPECT_EQ(refusal_of(1 + 1e-9, 1, "f64", "softening=0"), "");
  EXPECT_EQ(refusal_of(1, 1, "f32", ""), "");
}

TEST(BarnesHut, WhatThePrecisionCannotHoldIsRefused) {
  EXPECT_TRUE(mentions(refusal_of(1e13, 1, "f32", ""), "or use f64"));
  EXPECT_EQ(refusal_of(1e13, 1, "f64", ""), "");
  EXPECT_TRUE(mentions(refusal_of(100, 2e38, "f32", ""), "the masses add up to 6e+38"));
}

TEST(BarnesHut, ThetaLiesBetweenZeroAndOne) {
  for (const char* settings : {"theta=-0.1", "theta=1.1", "theta=nan"})
    EXPECT_TRUE(mentions(refusal_of(2, 1, "f32", settings), "theta")) << settings;
}

}  // namespace
}  // namespace dwarfbench::test::barnes_hut_check_test
