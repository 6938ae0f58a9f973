// What the check of `options` catches, and that it seldom cries wolf.

#include "dwarfs/monte_carlo/options/options_check.hpp"

#include "common/base/text.hpp"
#include "dwarfs/monte_carlo/options/price.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::options_check_test {
namespace {

using namespace options;

constexpr Option at_the_money{100, 100, 0.05, 0, 0.2, 1, false};

// A case and its check, for planting faults in the reference's sums.
struct Bench {
  Simulation simulation;
  Portfolio portfolio;
  Check<float> check{simulation, portfolio, one_process};

  Bench(Index paths, int steps, Index batch_paths, const Option& option = at_the_money)
      : simulation{1, paths, steps, true, batch_paths, {0, ceil_div(paths, batch_paths)}},
        portfolio{Array<Option>(1, option), 1} {}

  Valuation simulate(const Simulation& how, std::uint64_t seed = 1, const Option* instead = nullptr) const {
    Valuation out{Array<Payoffs>(how.slots()), Array<Payoffs>(1)};
    const auto terms =
        terms_of<float>(Array<Option>(1, instead ? *instead : portfolio.options[0]), how.steps);
    price_on_cpu(Job<float>{how, seed, terms.data(), out.sums.data(), out.prices.data()});
    return out;
  }

  // The price follows the sums, as it would in a faulty variant. Returns "" for a pass.
  std::string complaint(Valuation& out, Generator claim) const {
    const Payoffs total = totals_of(simulation, out, one_process)[0];
    const double weight = discount(portfolio.options[0]) / static_cast<double>(simulation.paths);
    out.prices[0] = {weight * total.actual, weight * total.geometric};
    out.generator = claim;
    const Verdict verdict = check(out);
    return verdict.passed() ? "" : verdict.detail;
  }

  std::string complaint_if_scaled(double actual, double geometric, Generator claim) const {
    Valuation out = simulate(simulation);
    for (Payoffs& sum : out.sums) sum = {sum.actual * actual, sum.geometric * geometric};
    return complaint(out, claim);
  }
};

TEST(OptionsCheck, CatchesASmallBias) {
  const Bench bench(1 << 22, 4, 1024);
  EXPECT_EQ(bench.complaint_if_scaled(1, 1, own_generator), "");
  EXPECT_EQ(bench.complaint_if_scaled(1, 1, philox_by_path), "");
  for (const double sign : {-1, 1}) {
    const double statistical = 1 + sign * 0.007;
    EXPECT_TRUE(
        mentions(bench.complaint_if_scaled(statistical, statistical, own_generator), "mean geometric"));
    EXPECT_TRUE(mentions(bench.complaint_if_scaled(1 + sign * 0.003, 1, own_generator), "mean difference"));
    EXPECT_TRUE(mentions(bench.complaint_if_scaled(1 + sign * 0.0001, 1, philox_by_path), "replay"));
  }
}

TEST(OptionsCheck, CatchesAMissingStepAndAWrongVolatility) {
  const Bench bench(1 << 14, 256, 64);
  Simulation shorter = bench.simulation;
  --shorter.steps;
  Valuation out = bench.simulate(shorter);
  EXPECT_TRUE(mentions(bench.complaint(out, philox_by_path), "replay"));

  Option calmer = at_the_money;
  calmer.volatility *= 0.9995;
  out = bench.simulate(bench.simulation, 1, &calmer);
  EXPECT_TRUE(mentions(bench.complaint(out, philox_by_path), "replay"));
}

// Its price is unbiased, and at twice the standard error still within six sigma.
TEST(OptionsCheck, CatchesAQuarterOfThePaths) {
  for (const auto& [paths, batch_paths] : {std::pair{4096, 16}, {1 << 20, 1024}}) {
    const Bench bench(paths, 4, batch_paths);
    Simulation quarter = bench.simulation;
    quarter.paths /= 4;
    quarter.batch_paths /= 4;
    Valuation out = bench.simulate(quarter);
    for (Payoffs& sum : out.sums) sum = {4 * sum.actual, 4 * sum.geometric};
    EXPECT_TRUE(mentions(bench.complaint(out, own_generator), "variance between batches")) << paths;
  }
}

TEST(OptionsCheck, CatchesTwoPayoffsFromDifferentPaths) {
  const Bench bench(1 << 18, 4, 1024);
  Valuation out = bench.simulate(bench.simulation);
  for (Index batch = 0; batch < 256; batch += 2)
    std::swap(out.sums[batch].actual, out.sums[batch + 1].actual);
  EXPECT_TRUE(mentions(bench.complaint(out, own_generator), "wrong side"));
}

TEST(OptionsCheck, CatchesSumsThatWereNotSimulated) {
  const Bench bench(1 << 18, 4, 1024);
  Valuation out = bench.simulate(bench.simulation);
  const Payoffs total = totals_of(bench.simulation, out, one_process)[0];
  std::ranges::fill(out.sums, Payoffs{total.actual / 256, total.geometric / 256});
  EXPECT_TRUE(mentions(bench.complaint(out, own_generator), "variance between batches"));
}

TEST(OptionsCheck, CatchesALostBatchAndAFalseClaimOfPhilox) {
  const Bench bench(1 << 18, 4, 1024);
  Valuation out = bench.simulate(bench.simulation, 2);
  EXPECT_EQ(bench.complaint(out, own_generator), "");
  EXPECT_TRUE(mentions(bench.complaint(out, philox_by_path), "replay"));
  out.sums[100] = {};
  EXPECT_TRUE(mentions(bench.complaint(out, own_generator), "sum of a batch[0, 100]"));
}

// Six standard deviations alone would fail often here: one path that pays is far more than that.
TEST(OptionsCheck, RaisesNoFalseAlarmOnFewPathsOrRarePayoffs) {
  for (const Index paths : {1, 3, 300}) {
    for (const Option& option :
         {at_the_money, Option{100, 150, 0.05, 0, 0.2, 1, false}, Option{100, 65, 0.05, 0, 0.2, 1, true},
          Option{100, 1e6, 0.05, 0, 0.2, 1, false}, Option{100, 100, 0, 0, 2.5, 1, false},
          Option{100, 100, 0.05, 0, 1e-7, 1, false}}) {
      const Bench bench(paths, 4, 1, option);
      for (std::uint64_t seed = 1; seed <= 300; ++seed) {
        Valuation out = bench.simulate(bench.simulation, seed);
        ASSERT_EQ(bench.complaint(out, seed == 1 ? philox_by_path : own_generator), "")
            << "paths=" << paths << " strike=" << option.strike << " seed=" << seed;
      }
    }
  }
}

const bool extremes = for_each_variant("options", "Extremes", [](const Subject& subject) {
  for (const char* settings :
       {"paths=64 steps=20000", "paths=2000 steps=300 volatility=0.00001", "paths=50000 steps=3 strike=1e12",
        "paths=3000 spot=1e12 strike=1e12 rate=1 maturity=30 volatility=0.1", "spot=1e-9 strike=1e-9",
        "paths=3000 steps=64 options=2 dividend=1 maturity=30 volatility=0.01", "volatility=3 options=2",
        "maturity=1e-6"}) {
    const Measurement result =
        measure_once(*make_problem(subject.workload, subject.precision, settings), subject);
    EXPECT_STREQ(name_of(result.status), "ok") << settings << ": " << result.reason;
  }
});

TEST(OptionsCheck, TheRecordSaysWhenTheCheckIsWeak) {
  const auto note = [](Index paths, double strike, Generator claim) {
    const Bench bench(paths, 4, 1, {100, strike, 0.05, 0, 0.2, 1, false});
    Valuation out = bench.simulate(bench.simulation);
    out.generator = claim;
    return bench.check(out).note;
  };
  EXPECT_EQ(note(30000, 100, own_generator), "");
  EXPECT_EQ(note(10, 100, philox_by_path), "");
  EXPECT_TRUE(mentions(note(10, 100, own_generator), "few paths"));
  EXPECT_TRUE(mentions(note(10, 1000, philox_by_path), "rounding"));
}

TEST(OptionsCheck, RanksCheckTheirOwnBatchesAndAgree) {
  const Workload& workload = find_workload("options");
  const std::string settings = "options=2 paths=5";
  const auto whole = make_problem(workload, "f64", settings);
  const Measurement expected = measure_once(*whole, {workload, workload.variant("omp"), "f64"});
  const std::vector<ArrayRef> all = whole->output();
  for (const int ranks : {2, 7}) {
    on_ranks(ranks, [&](const Group& group) {
      const auto part = make_problem(workload, "f64", settings, {}, group);
      const std::vector<ArrayRef> mine = part->output();
      const Range owned = group.share(5);
      for (Index i = 0; i < mine[0].size(); ++i) {
        const Index row = 2 * owned.size();
        set_element(mine[0], i, element(all[0], i / row * 10 + 2 * owned.begin + i % row));
      }
      for (const int array : {1, 2}) std::ranges::copy(all[array].bytes(), mine[array].bytes().begin());
      EXPECT_TRUE(part->check(0).passed());
      EXPECT_NEAR(part->summary(0).real("standard_error"), expected.summary.real("standard_error"), 1e-12);
      if (group.rank() == 1) set_element(mine[0], 0, element(mine[0], 0) + 0.01);
      EXPECT_FALSE(part->check(0).passed());
    });
  }
}

TEST(OptionsCheck, CatchesABiasThatAPortfolioShares) {
  constexpr Index options = 256;
  const Simulation simulation{options, 4096, 2, true, 512, {0, 8}};
  const Portfolio portfolio{Array<Option>(options, at_the_money), 1};
  const Check<float> check(simulation, portfolio, one_process);
  Valuation out{Array<Payoffs>(simulation.slots()), Array<Payoffs>(options)};
  const auto terms = terms_of<float>(portfolio.options, simulation.steps);
  price_on_cpu(Job<float>{simulation, 1, terms.data(), out.sums.data(), out.prices.data()});
  out.generator = own_generator;
  EXPECT_TRUE(check(out).passed()) << check(out).detail;

  for (Array<Payoffs>* part : {&out.sums, &out.prices}) {
    for (Payoffs& sum : *part) sum = {1.02 * sum.actual, 1.02 * sum.geometric};
  }
  EXPECT_FALSE(check(out).passed());
  EXPECT_TRUE(mentions(check(out).detail, "portfolio"));
}

}  // namespace
}  // namespace dwarfbench::test::options_check_test
