// What the check of photon transport catches, although weight is conserved; and what it lets pass.

#include "common/base/text.hpp"
#include "dwarfs/monte_carlo/photon/photon.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::photon_check_test {
namespace {

using namespace photon;

const Workload& workload() { return find_workload("photon"); }
Subject reference() { return {workload(), workload().variant("omp"), "f32"}; }

std::unique_ptr<AnyProblem> solved(const std::string& settings) {
  auto problem = make_problem(workload(), "f32", settings);
  const Measurement result = measure_once(*problem, reference());
  EXPECT_EQ(result.status, Status::ok) << result.reason;
  return problem;
}

Index* tallies_of(AnyProblem& problem) { return static_cast<Index*>(problem.output()[0].data); }

TEST(PhotonCheck, SeesOtherPhysics) {
  const auto problem = solved("photons=100000");
  for (const char* change : {"mu_a=12", "g=0.2", "spacing=0.0022", "index=1.49", "thickness=0.05"}) {
    const auto other = solved(cat("photons=100000 ", change));
    for (const int array : {0, 1})
      std::ranges::copy(other->output()[array].bytes(), problem->output()[array].bytes().begin());
    EXPECT_FALSE(problem->check(0).passed()) << change;
  }
}

TEST(PhotonCheck, SeesWeightInTheWrongTally) {
  const auto problem = solved("photons=100000");
  Index* tallies = tallies_of(*problem);
  const auto complaint = [&](int from, int to, Index photons) {
    tallies[from] -= photons * full_weight;
    tallies[to] += photons * full_weight;
    const Verdict verdict = problem->check(0);
    tallies[from] += photons * full_weight;
    tallies[to] -= photons * full_weight;
    return verdict.passed() ? "" : verdict.detail;
  };
  EXPECT_TRUE(mentions(complaint(reflected, transmitted, 100), "what is transmitted"));
  EXPECT_TRUE(mentions(complaint(reflected, unfinished, 100), "what is unfinished"));
  EXPECT_TRUE(mentions(complaint(reflected, roulette_lost, 2), "roulette is not fair"));
  EXPECT_TRUE(mentions(complaint(reflected, specular, 1), "specular"));
  EXPECT_TRUE(mentions(complaint(transmitted, reflected, 1), "no weight is negative"));
  EXPECT_TRUE(mentions(complaint(total_count, total_count + 9090, 100), "slice 90 and ring 90"));
}

TEST(PhotonCheck, TheRecordSaysWhatWasGivenUpAndWhatCouldPass) {
  const auto problem = solved("photons=1000");
  EXPECT_TRUE(mentions(problem->check(0).note, "off by 0.11 of the light could pass"));
  tallies_of(*problem)[reflected] -= full_weight;
  tallies_of(*problem)[unfinished] += full_weight;
  EXPECT_TRUE(mentions(problem->check(0).note, "0.001 of the light was given up"));
}

TEST(PhotonCheck, RaisesNoFalseAlarmOverManySeeds) {
  for (std::uint64_t seed = 2; seed < 42; ++seed) {
    const Values given{{"photons", static_cast<Index>(seed * seed * seed)}};
    Request request{workload().resolve("tiny", given, false), given, seed};
    const auto problem = workload().make_problem("f32", request);
    problem->prepare();
    const Measurement result = measure_once(*problem, reference());
    EXPECT_EQ(result.status, Status::ok) << "seed " << seed << ": " << result.reason;
  }
}

}  // namespace
}  // namespace dwarfbench::test::photon_check_test
