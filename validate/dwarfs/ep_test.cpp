#include "dwarfs/monte_carlo/ep/ep.hpp"

#include <array>
#include <cmath>

#include "dwarfs/monte_carlo/ep/ep_check.hpp"
#include "validate/dwarfs/nas_classes.hpp"
#include "validate/support/files.hpp"

namespace dwarfbench::test::ep_test {
namespace {

const Workload& workload() { return find_workload("ep"); }

Dataset stored(std::vector<double> state, Value candidates) {
  Dataset file;
  file.keep("state", std::move(state));
  file.attributes.set("candidates", std::move(candidates));
  return file;
}

// The sums and pairs are those of the NAS Parallel Benchmarks. The counts come from a separate program.
struct Published {
  const char* name;
  Index pairs;
  double sum_x;
  double sum_y;
  std::array<Index, ep::rings> counts;
};

// clang-format off
constexpr Published classes[] = {
    {"S", 13176389, -3.247834652034740e+3, -6.958407078382297e+3, {6140517, 5865300, 1100361, 68546, 1648, 17}},
    {"W", 26354769, -2.863319731645753e+3, -6.320053679109499e+3, {12281576, 11729692, 2202726, 137368, 3371, 36}},
    {"A", 210832767, -4.295875165629892e+3, -1.580732573678431e+4,
     {98257395, 93827014, 17611549, 1110028, 26536, 245}},
    {"B", 843345606, 4.033815542441498e+4, -2.660669192809235e+4,
     {393058470, 375280898, 70460742, 4438852, 105691, 948, 5}},
    {"C", 3373275903, 4.764367927995374e+4, -8.084072988043731e+4,
     {1572172634, 1501108549, 281805648, 17761221, 424017, 3821, 13}}};
// clang-format on

void expect_published(const Subject& subject, const Published& expected) {
  SCOPED_TRACE(expected.name);
  const auto problem = solve_class(subject, expected.name);
  ASSERT_TRUE(problem);
  const Values summary = problem->summary(0);
  EXPECT_EQ(summary.integer("pairs"), expected.pairs);
  EXPECT_NEAR(summary.real("sum_x") / expected.sum_x, 1, 1e-10);  // NAS asks for 1e-8
  EXPECT_NEAR(summary.real("sum_y") / expected.sum_y, 1, 1e-10);
  for (int ring = 0; ring < ep::rings; ++ring)
    EXPECT_EQ(element(problem->output()[1], ring), expected.counts[ring]);
}

const bool published = for_each_variant("ep", "PublishedSums", [](const Subject& subject) {
  for (const Published& expected : std::span(classes).first(is_on_gpu(subject.variant) ? 5 : 3))
    expect_published(subject, expected);
});

// The problem as its specification has it.
ep::Tally by_definition(NasRandom random, Index candidates) {
  ep::Tally tally{};
  for (Index i = 0; i < candidates; ++i) {
    const double x = 2 * random.next() - 1;
    const double y = 2 * random.next() - 1;
    const double t = x * x + y * y;
    if (t > 1) continue;
    const double factor = std::sqrt(-2 * std::log(t) / t);
    tally.sums[0] += x * factor;
    tally.sums[1] += y * factor;
    ++tally.counts[static_cast<int>(std::max(std::abs(x), std::abs(y)) * factor)];
  }
  return tally;
}

// The state whose next number is 1/2 + offset / 2^46, which makes x = offset / 2^45 and y = 5^13 x.
NasRandom before_x(Index offset) {
  return NasRandom{static_cast<std::uint64_t>((Index{1} << 45) + offset)}.after((1ULL << 44) - 1);
}

// One pair at a time, from next to the origin, which is ring 6, to next to the circle.
const bool single_pairs = for_each_variant("ep", "PairsToAFewRoundings", [](const Subject& subject) {
  for (const Index offset : {1, -3, 77, -1001, 9999, 20381, -25001, 28821, 28823}) {
    SCOPED_TRACE(offset);
    const NasRandom start = before_x(offset);
    const auto problem =
        make_problem(workload(), "f64", "", {stored({static_cast<double>(start.state)}, Index{1})});
    const Measurement result = measure_once(*problem, subject);
    ASSERT_EQ(result.status, Status::ok) << result.reason;
    const ep::Tally expected = by_definition(start, 1);
    const double radius = std::hypot(expected.sums[0], expected.sums[1]);
    EXPECT_NEAR(result.summary.real("sum_y"), expected.sums[1], 0x1p-53 * (8 * radius + 2 / radius));
    for (int ring = 0; ring < ep::rings; ++ring)
      EXPECT_EQ(element(problem->output()[1], ring), expected.counts[ring]);
  }
});

TEST(Ep, TheCheckPassesTheDefinitionForAnySeed) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const NasRandom start = NasRandom::from_seed(seed, 271828183);
    const auto candidates = static_cast<Index>(1 + seed * seed / 2);
    const Verdict verdict = ep::compare(by_definition(start, candidates), ep::replay(start, candidates));
    EXPECT_TRUE(verdict.passed()) << "seed " << seed << ": " << verdict.detail;
  }
}

TEST(Ep, TheCheckFailsAMovedPairALostDigitAndAnotherSeed) {
  const NasRandom start{271828183};
  const ep::Replay expected = ep::replay(start, 100000);
  const ep::Tally right = by_definition(start, 100000);
  ASSERT_TRUE(ep::compare(right, expected).passed());

  ep::Tally moved = right;
  --moved.counts[1];
  ++moved.counts[2];
  EXPECT_FALSE(ep::compare(moved, expected).passed());

  ep::Tally biased = right;
  for (double& sum : biased.sums) sum *= 1 + 1e-11;
  EXPECT_FALSE(ep::compare(biased, expected).passed());

  EXPECT_FALSE(ep::compare(by_definition(start.after(2), 100000), expected).passed());
}

TEST(Ep, APairOnABorderMayChangeRingsButNotVanish) {
  const NasRandom start{271828183};
  ep::Replay expected = ep::replay(start, 1000);
  expected.on_borders = 1;
  ep::Tally tally = by_definition(start, 1000);
  --tally.counts[1];
  EXPECT_TRUE(mentions(ep::compare(tally, expected).detail, "pairs, expected"));
  EXPECT_FALSE(ep::compare(tally, expected).passed());
  ++tally.counts[2];
  EXPECT_TRUE(ep::compare(tally, expected).passed());
}

// Times 2^45, the candidates of all states are points of the lattice y = 5^13 x mod 2^46. It is a few million
// parallel lines, and the points next to where each crosses the circle are the nearest to it.
TEST(Ep, NoCandidateIsWithinRoundingOfTheCircle) {
  __extension__ using Big = __int128;
  using Vector = std::array<Index, 2>;
  const auto dot = [](Vector a, Vector b) { return Big{a[0]} * b[0] + Big{a[1]} * b[1]; };
  const auto real_dot = [&](Vector a, Vector b) { return static_cast<double>(dot(a, b)); };
  const auto plus = [](Vector a, Index times, Vector b) {
    return Vector{a[0] + times * b[0], a[1] + times * b[1]};
  };

  Vector along{1, NasRandom::multiplier};  // Lagrange's reduction makes both short
  Vector across{0, Index{1} << 46};
  for (;; std::swap(along, across)) {
    across = plus(across, -std::llround(real_dot(across, along) / real_dot(along, along)), along);
    if (dot(across, across) >= dot(along, along)) break;
  }

  const double step = std::sqrt(real_dot(along, along));
  const double spacing = 0x1p46 / step;
  const double shift = real_dot(across, along) / (step * step);
  double nearest = 1;
  for (Index line = 0; static_cast<double>(line - 1) * spacing < 0x1p45; ++line) {  // the rest mirror these
    const auto number = static_cast<double>(line);
    const double half_chord = std::sqrt(std::max(0.0, 0x1p90 - std::pow(number * spacing, 2)));
    for (const double side : {-half_chord, half_chord}) {
      const Vector point = plus(plus({}, line, across), std::llround(side / step - number * shift), along);
      if (point[0] % 2 != 0)
        nearest =
            std::min(nearest, std::abs(static_cast<double>(dot(point, point) - (Big{1} << 90))) * 0x1p-90);
    }
  }
  EXPECT_GT(nearest, 16 * 0x1p-53);
  EXPECT_LT(nearest, 0x1p-40);  // as the nearest of 2^45 points must be
}

TEST(Ep, BadFilesAreRefusedWithTheCause) {
  const auto refused = [](const Dataset& file) {
    return refusal([&] { make_problem(workload(), "f64", "", {file}); });
  };
  for (const double state : {0.0, 2.0, -3.0, 0x1p46 + 1})
    EXPECT_TRUE(mentions(refused(stored({state}, Index{10})), "an odd integer from 1 to 2^46 - 1"));
  for (const double state : {1.5, std::nan("")})
    EXPECT_TRUE(mentions(refused(stored({state}, Index{10})), "'state' is"));
  EXPECT_TRUE(mentions(refused(stored({1, 3}, Index{10})), "must hold one number"));
  for (const Value& candidates : {Value{Index{0}}, Value{Index{1} << 41}, Value{2.5}})
    EXPECT_TRUE(mentions(refused(stored({1}, candidates)), "'candidates' must be an integer"));
  EXPECT_TRUE(mentions(refused({}), "'candidates' is missing"));
}

}  // namespace
}  // namespace dwarfbench::test::ep_test
