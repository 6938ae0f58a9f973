// Known answers for every variant, the cases that break neighbour lists, and the inputs that are refused.

#include <cmath>

#include "common/base/text.hpp"
#include "common/measure/trial.hpp"
#include "inputs/generators/philox.hpp"
#include "inputs/readers/read.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::md_test {
namespace {

using Numbers = std::vector<double>;

Dataset atoms_in(Numbers box, const Numbers& position, const Numbers& listed = {}) {
  Dataset file;
  file.keep("box", std::move(box));
  file.keep("position", position, {std::ssize(position) / 3, 3});
  if (!listed.empty()) file.keep("listed_position", listed, {std::ssize(listed) / 3, 3});
  return file;
}

std::unique_ptr<AnyProblem> problem_of(const std::vector<Dataset>& files, const std::string& settings = "",
                                       const std::string& precision = "f32") {
  return make_problem(find_workload("md"), precision, settings, files);
}

// Every force, and then every energy.
Numbers answer(const Subject& subject, const Dataset& file, const std::string& settings = "") {
  const auto problem = problem_of({file}, settings, subject.precision);
  const Measurement result = measure_once(*problem, subject);
  EXPECT_EQ(result.status, Status::ok) << result.reason;
  Numbers numbers;
  for (const ArrayRef& array : problem->output()) {
    for (Index i = 0; i < array.size(); ++i) numbers.push_back(element(array, i));
  }
  return numbers;
}

void expect_near(const Numbers& actual, const Numbers& expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) EXPECT_NEAR(actual[i], expected[i], tolerance) << i;
}

// At a distance of 1 the energy is 0 and the push 24. At 2 they are -63/1024 and -93/512.
const bool pairs = for_each_variant("md", "KnownAnswer", [](const Subject& subject) {
  const double tolerance = 1000 * subject.unit_roundoff();
  const Numbers at_one{-24, 0, 0, 24, 0, 0, 0, 0};
  expect_near(answer(subject, atoms_in({9, 9, 9}, {4, 4, 4, 5, 4, 4})), at_one, tolerance);
  expect_near(answer(subject, atoms_in({9, 9, 9}, {8.5, 4, 4, 0.5, 4, 4})), at_one, tolerance);
  expect_near(answer(subject, atoms_in({9, 9, 9}, {-9e6, 13, -5, 10, 4, 4})), at_one, tolerance);
  expect_near(answer(subject, atoms_in({5, 70, 6}, {0, 1, 6, 5, 69, 0})),
              {0, -93. / 512, 0, 0, 93. / 512, 0, -63. / 2048, -63. / 2048}, tolerance);
});

// The four shells of a face-centred cubic lattice that lie within the cutoff, at the triple point's density.
const bool lattice = for_each_variant("md", "PerfectLattice", [](const Subject& subject) {
  const double nearest_squared = std::pow(4 / 0.8442, 2 / 3.0) / 2;
  double energy = 0;
  for (const auto& [shell, atoms] : {std::pair{1, 12}, {2, 6}, {3, 24}, {4, 12}})
    energy += 2 * atoms * (std::pow(shell * nearest_squared, -6) - std::pow(shell * nearest_squared, -3));
  EXPECT_NEAR(energy, -6.773368, 1e-6);
  for (const int n : {108, 4000}) {
    const Measurement result =
        measure_once(*problem_of({}, cat("jitter=0 n=", n), subject.precision), subject);
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    EXPECT_NEAR(result.summary.real("energy") / n, energy, 200 * subject.unit_roundoff());
    EXPECT_LT(result.summary.real("max_force"), 1e4 * subject.unit_roundoff());
  }
});

// The first pair has come into range since the list was built, and the second has left it.
const bool skin = for_each_variant("md", "ListHasASkin", [](const Subject& subject) {
  const Dataset file = atoms_in({20, 20, 20}, {19.75, 3, 3, 1.75, 3, 3, 9, 9, 9, 9, 9, 12},
                                {19.25, 3, 3, 2.25, 3, 3, 9, 9, 9.5, 9, 9, 11.5});
  expect_near(answer(subject, file, "cutoff=2.125 skin=1"),
              {93. / 512, 0, 0, -93. / 512, 0, 0, 0, 0, 0, 0, 0, 0, -63. / 2048, -63. / 2048, 0, 0}, 1e-6);
});

// The cutoff is the fourth shell's radius, so rounding decides twelve pairs of every atom.
const bool at_cutoff = for_each_variant("md", "PairsAtTheCutoff", [](const Subject& subject) {
  const std::string cutoff = significant(std::sqrt(2) * std::cbrt(4 / 0.8442), 17);
  const Measurement result =
      measure_once(*problem_of({}, "n=500 jitter=0 skin=0 cutoff=" + cutoff, subject.precision), subject);
  EXPECT_EQ(result.status, Status::ok) << result.reason;
});

// A dense drop around a corner of an empty box: its atoms have up to 700 neighbours.
const bool uneven = for_each_variant("md", "UnevenDensity", [](const Subject& subject) {
  Numbers position{15, 20, 25};
  for (int i = 0; i < 1000; ++i) {
    for (const int place : {i % 10, i / 10 % 10, i / 100})
      position.push_back(0.5 * (place - 4.5) + 0.05 * RandomStream{1, 0}.centred(position.size()));
  }
  for (const double side : {30.0, 3000.0}) {
    const Numbers numbers = answer(subject, atoms_in({side, side + 10, side + 20}, position));
    EXPECT_EQ(numbers[3003], 0);
    EXPECT_GT(numbers[3004], 1e4);
  }
});

const bool renewed = for_each_variant("md", "UploadRebuildsTheList", [](const Subject& subject) {
  const auto problem = problem_of({}, "", subject.precision);
  Trial trial(*problem, subject.variant, subject.precision, default_tuning(subject.variant));
  Request request{subject.workload.resolve("tiny", {{"jitter", 0.25}}, false)};
  for (request.seed = 2; request.seed < 4; ++request.seed) {
    ASSERT_TRUE(problem->renew_operands(request));
    problem->prepare();
    trial.upload(0);
    trial.run(false);
    trial.download();
    EXPECT_TRUE(problem->check(0).passed()) << problem->check(0).detail;
  }
});

TEST(Md, ReferenceRecordsTheCostOfItsList) {
  const Workload& workload = find_workload("md");
  const Measurement result = measure_once(*problem_of({}), {workload, workload.variant("omp"), "f32"});
  EXPECT_GT(result.time.value_or(Times{}).transfer_s, 0);
  EXPECT_EQ(result.check.value_or(Verdict{.note = "none"}).note, "");
}

// Two atoms at a density of 0.002 have a box of side 10.
TEST(Md, DensitySetsTheBoxOfATable) {
  const Workload& workload = find_workload("md");
  const auto files = read_text("id,z,y,x\n1,0,0,9.5\n2,0,0,0.5\n", "atoms.csv", {"", true}).parts;
  const auto problem = problem_of(files, "density=0.002");
  EXPECT_EQ(measure_once(*problem, {workload, workload.variant("omp"), "f32"}).status, Status::ok);
  EXPECT_NEAR(element(problem->output()[0], 0), -24, 1e-4);
}

TEST(Md, RefusesBadInput) {
  const Numbers two{1, 1, 1, 2, 2, 2};
  for (const auto& bad :
       {std::pair{atoms_in({9, 4.9, 9}, two), "4.9 wide, less than twice the cutoff of 2.5"},
        {atoms_in({9, -9, 9}, two), "a side of the box is -9"},
        {atoms_in({9, 9}, two), "three sides, not 2"},
        {atoms_in({9, 9, 9}, {}), "holds no atoms"},
        {atoms_in({9, 9, 9}, {1, 1, NAN}), "not a finite"},
        {atoms_in({9, 9, 9}, {5, 5, 5, 0, 1, 1, 9, 1, 1}), "atoms 1 and 2 (counting from 0) overlap"},
        {atoms_in({9, 9, 9}, two, {1, 1, 1}), "'listed_position' must be 2 x 3"},
        {atoms_in({9, 9, 9}, two, {1, 1, 1, 2, 2, 2.25}), "atom 1 (counting from 0) is 0.25 from"}})
    EXPECT_TRUE(mentions(refusal([&] { problem_of({bad.first}); }), bad.second));
  EXPECT_TRUE(mentions(refusal([&] { problem_of({atoms_in({9, 9, 9}, two)}, "density=1"); }), "has a box"));
  EXPECT_TRUE(mentions(refusal([] { problem_of({}, "n=100"); }), "less than twice the cutoff"));
}

}  // namespace
}  // namespace dwarfbench::test::md_test
