// Known answers and hard systems for every variant.

#include <cmath>

#include "common/base/text.hpp"
#include "inputs/generators/plummer.hpp"
#include "validate/dwarfs/table_of_bodies.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::barnes_hut_test {
namespace {

using Vector = Vec3<double>;

Vector vector_of(const ArrayRef& array, Index i) {
  return {element(array, 3 * i), element(array, 3 * i + 1), element(array, 3 * i + 2)};
}

// Bodies at rest.
struct System {
  std::vector<double> rows;

  Index size() const { return std::ssize(rows) / 7; }
  void add(Vector at, double mass) { rows.insert(rows.end(), {at.x, at.y, at.z, 0, 0, 0, mass}); }

  // Of mass 1, and about `radius` wide.
  System& add_sphere(Index count, Vector centre = {}, double radius = 1) {
    const Bodies<double> sphere = plummer_sphere<double>(count, size() + 1, {0, count});
    for (Index i = 0; i < count; ++i) add(centre + sphere.position[i] * radius, sphere.mass[i]);
    return *this;
  }
};

struct Solved {
  System system;
  std::unique_ptr<AnyProblem> problem;
  Verdict verdict;

  Solved(const System& bodies, const Subject& subject, const std::string& settings)
      : system(bodies),
        problem(make_problem(subject.workload, subject.precision, "steps=1 " + settings,
                             {table_of_bodies(bodies.rows)})) {
    const Measurement result = measure_once(*problem, subject);
    EXPECT_EQ(result.status, Status::ok) << settings << ": " << result.reason;
    verdict = problem->check(0);
  }

  Vector acceleration(Index i) const { return vector_of(problem->output()[2], i); }
  double terms_a_body() const { return problem->work().items / static_cast<double>(system.size()); }

  // The rms error of some bodies, as a share of their rms acceleration, by this test's own direct sums.
  double error(Range bodies, double softening) const {
    const ArrayRef rounded = problem->output()[3];
    std::vector<Vector> position(system.size());
    for (Index j = 0; j < system.size(); ++j) position[j] = vector_of(rounded, j);
    double errors = 0, sizes = 0;
    for (Index i = bodies.begin; i < bodies.end; ++i) {
      Vector sum{};
      for (Index j = 0; j < system.size(); ++j) {
        const Vector apart = position[j] - position[i];
        if (j != i)
          sum += apart * (system.rows[7 * j + 6] / std::pow(apart.squared(softening * softening), 1.5));
      }
      errors += (acceleration(i) - sum).squared();
      sizes += sum.squared();
    }
    return std::sqrt(errors / sizes);
  }
};

// The pair's cell is [4, 6) x [0, 2) x [0, 2), and its centre of mass lies 1.5 from the middle. So it is
// taken whole from further than 2 / 0.5 + 1.5 = 5.5. So is its mirror image.
const bool by_hand = for_each_variant("barnes_hut", "KnownAnswer", [](const Subject& subject) {
  for (const double sign : {1, -1}) {
    for (const auto& [distance, pull] :
         {std::pair{5.75, 2 / (5.75 * 5.75)}, {5.25, 1 / (5.75 * 5.75) + 1 / (4.75 * 4.75)}}) {
      System system;
      system.add({sign * (4.5 + distance), 0, 0}, 0);
      system.add({sign * 4, 0, 0}, 1);
      system.add({sign * 5, 0, 0}, 1);
      const Solved solved(system, subject, "theta=0.5 softening=0");
      EXPECT_NEAR(solved.acceleration(0).x, -sign * pull, 2 * subject.unit_roundoff()) << distance;
      EXPECT_NEAR(solved.acceleration(1).x, sign, 16 * subject.unit_roundoff());
    }
  }
});

const bool as_gravity = for_each_variant("barnes_hut", "ThetaZeroIsGravity", [](const Subject& subject) {
  const Workload& gravity = find_workload("gravity");
  const auto direct = make_problem(gravity, subject.precision, "n=700 steps=3");
  ASSERT_EQ(measure_once(*direct, {gravity, gravity.variant("omp"), subject.precision}).status, Status::ok);
  const auto tree = make_problem(subject.workload, subject.precision, "n=700 steps=3 theta=0");
  ASSERT_EQ(measure_once(*tree, subject).status, Status::ok);

  EXPECT_EQ(tree->input().digest(), direct->input().digest());
  EXPECT_EQ(tree->work().flops, direct->work().flops);
  for (int array = 0; array < 3; ++array) {
    const ArrayRef actual = tree->output()[array], expected = direct->output()[array];
    for (Index i = 0; i < actual.size(); ++i)
      ASSERT_NEAR(element(actual, i), element(expected, i), 256 * subject.unit_roundoff())
          << actual.name << i;
  }
});

const bool reported =
    for_each_variant("barnes_hut", "ReportedErrorFallsWithTheta", [](const Subject& subject) {
      const System system = System().add_sphere(500);
      double wider = 0.1;
      for (const double theta : {1.0, 0.5, 0.25}) {
        const Solved solved(system, subject, cat("theta=", theta));
        const double error = solved.error({0, 500}, 0.01);
        EXPECT_NEAR(solved.verdict.error, error, 1e-3 * error) << theta;
        EXPECT_LT(error, wider / 3) << theta;
        wider = error;
      }
    });

// Bodies that coincide are one node, so they cost no more than one body.
const bool coincident = for_each_variant("barnes_hut", "CoincidentBodies", [](const Subject& subject) {
  System heap;
  for (int i = 0; i < 5000; ++i) heap.add({1, i % 2 == 0 ? 0.0 : -0.0, 0}, 0x1p-10);
  EXPECT_EQ(Solved(heap, subject, "").acceleration(4999).squared(), 0);

  heap.add({1, 3, 0}, 125);
  const Solved pair(heap, subject, "softening=4");
  EXPECT_NEAR(pair.acceleration(1234).y, 3, 32 * subject.unit_roundoff());
  EXPECT_NEAR(pair.acceleration(5000).y, -3 * 5000 * 0x1p-10 / 125, 8 * subject.unit_roundoff());
  EXPECT_LE(pair.terms_a_body(), 3);

  const System single = System().add_sphere(400);
  System twins = single;
  twins.rows.insert(twins.rows.end(), single.rows.begin(), single.rows.end());
  EXPECT_LT(Solved(twins, subject, "").error({0, 100}, 0.01), 0.01);
});

// A Morton code of 64 bits would put all of a cluster into one cell, and sum its 3,000 bodies directly.
const bool clusters = for_each_variant("barnes_hut", "TightClusters", [](const Subject& subject) {
  const bool is_f64 = subject.precision == "f64";
  for (const Vector centre : {Vector{}, is_f64 ? Vector{0.3, -0.7, 0.2} : Vector{2e-9, -3e-9, 1e-9}}) {
    const Solved solved(System().add_sphere(3000, centre, 1e-10).add_sphere(100), subject, "softening=1e-12");
    EXPECT_LT(solved.error({0, 50}, 1e-12), 0.01);
    EXPECT_LT(solved.error({3000, 3050}, 1e-12), 0.01);
    EXPECT_LT(solved.terms_a_body(), 1000);
  }
});

// The bodies are a few roundings apart, so many coincide, and the centres of cells cannot be where they
// should.
const bool granular = for_each_variant("barnes_hut", "ClustersAtTheLastBit", [](const Subject& subject) {
  const double bit = 2 * subject.unit_roundoff();
  const System system = System().add_sphere(1000, {1, -1.5, 1.25}, 8 * bit).add_sphere(100);
  EXPECT_LT(Solved(system, subject, "").error({0, 50}, 0.01), 0.01);
  EXPECT_LT(Solved(system, subject, cat("softening=", bit, " dt=1e-12")).error({0, 50}, bit), 0.1);
});

const bool outlier = for_each_variant("barnes_hut", "FarOutlier", [](const Subject& subject) {
  System system = System().add_sphere(3000);
  const Solved alone(system, subject, "");
  system.add({5e11, -3e11, 1e11}, 1);
  const Solved solved(system, subject, "");
  EXPECT_LT(solved.error({0, 50}, 0.01), 0.01);
  EXPECT_LT(solved.error({3000, 3001}, 0.01), 1e-5);
  EXPECT_NEAR(solved.terms_a_body(), alone.terms_a_body(), 0.02 * alone.terms_a_body());
  EXPECT_EQ(solved.verdict.note, "");
});

// Each few bodies lie deeper than those before, down to the subnormal numbers.
const bool deep = for_each_variant("barnes_hut", "DeepestTree", [](const Subject& subject) {
  System system;
  for (int level = 0; level <= (subject.precision == "f64" ? 1074 : 149); ++level) {
    if (level > 150 && level < 1050 && level % 32 != 0) continue;
    const double x = std::ldexp(1, -level);
    for (const Vector at : {Vector{x, 0, 0}, {0, x, 0}, {x, x, 0}, {0, 0, x}}) system.add(at, 1e-3);
  }
  EXPECT_LT(Solved(system, subject, "").error({0, 40}, 0.01), 0.01);
});

// Many deep branches side by side leave a sibling to come back to at each level, which fills a walk's stack.
const bool combs = for_each_variant("barnes_hut", "ManyDeepBranches", [](const Subject& subject) {
  System system;
  for (int comb = 0; comb < 64; ++comb) {
    const Vector corner = Vec3{comb % 4, comb / 4 % 4, comb / 16}.as<double>();
    for (int level = 1; level <= 16; ++level) system.add(corner + Vector{std::ldexp(1, -level), 0, 0}, level);
  }
  for (const char* theta : {"theta=0", "theta=0.001"})
    EXPECT_LT(Solved(system, subject, cat("softening=1 ", theta)).error({0, 50}, 1), 1e-5);
});

// Bodies lie on the faces of cells, and many opening tests are exact ties.
const bool lattice = for_each_variant("barnes_hut", "Lattice", [](const Subject& subject) {
  System system;
  for (int i = 0; i < 11 * 11 * 11; ++i)
    system.add(Vec3{i % 11 - 4, i / 11 % 11 - 4, i / 121 - 4}.as<double>(), 1);
  EXPECT_LT(Solved(system, subject, "softening=0").error({0, 100}, 0), 0.01);
});

// Each pull of the dust is too small to change an f32 sum that holds the star's, and a third of it has no
// mass.
const bool lopsided = for_each_variant("barnes_hut", "StarAmongDust", [](const Subject& subject) {
  System system;
  system.add({}, 1);
  for (int i = 0; i < 2000; ++i) system.add({std::cos(i), std::sin(i), 1e-3 * i}, i < 700 ? 0 : 3e-8);
  for (const char* settings : {"softening=0 theta=0", "softening=0 theta=0.5"})
    EXPECT_LT(Solved(system, subject, settings).error({0, 50}, 0), 1e-5);
});

const bool extremes = for_each_variant("barnes_hut", "ExtremeUnits", [](const Subject& subject) {
  for (const auto& [length, mass] : {std::pair{1e10, 1e20}, {1e-10, 1e-20}}) {
    System system = System().add_sphere(200, {}, length);
    for (Index i = 0; i < 200; ++i) system.rows[7 * i + 6] *= mass;
    EXPECT_LT(Solved(system, subject, "softening=0 dt=1e-9").error({0, 50}, 0), 0.01);
  }
});

}  // namespace
}  // namespace dwarfbench::test::barnes_hut_test
