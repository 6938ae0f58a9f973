// Published prices, in every variant; and portfolios from files.

#include <cmath>

#include "common/base/text.hpp"
#include "dwarfs/monte_carlo/options/options_theory.hpp"
#include "dwarfs/monte_carlo/options/random.hpp"
#include "dwarfs/monte_carlo/series.hpp"
#include "validate/dwarfs/options_views.hpp"
#include "validate/support/files.hpp"
#include "validate/support/variants.hpp"

namespace dwarfbench::test::options_test {
namespace {

using namespace options;

const Workload& workload() { return find_workload("options"); }

using Columns = std::map<std::string, std::vector<double>>;

// One call at the money, but for the changes. An empty column is left out.
Dataset portfolio(Columns changes) {
  changes.merge(Columns{
      {"spot", {100}}, {"strike", {100}}, {"rate", {0.05}}, {"volatility", {0.2}}, {"maturity", {1}}});
  Dataset file;
  file.origin = "book.h5";
  for (const auto& [name, column] : changes) {
    if (!column.empty()) file.keep(name, column);
  }
  return file;
}

Dataset portfolio_of(const Option& o) {
  return portfolio({{"spot", {o.spot}},
                    {"strike", {o.strike}},
                    {"rate", {o.rate}},
                    {"dividend", {o.dividend}},
                    {"volatility", {o.volatility}},
                    {"maturity", {o.maturity}},
                    {"put", {o.put ? 1.0 : 0.0}}});
}

Values summary_of(const Subject& subject, const std::string& settings, std::vector<Dataset> files = {}) {
  const Measurement result =
      measure_once(*make_problem(workload(), subject.precision, settings, std::move(files)), subject);
  EXPECT_STREQ(name_of(result.status), "ok") << settings << ": " << result.reason;
  return result.summary;
}

struct Published {
  Option option;
  double price;
  double precision;
};

// Hull, "Options, Futures, and Other Derivatives", 7th edition, examples 13.6 and 17.1; and Haug, "The
// Complete Guide to Option Pricing Formulas", 1998.
const Published europeans[] = {{{42, 40, 0.1, 0, 0.2, 0.5, false}, 4.759422392871532, 1e-13},
                               {{42, 40, 0.1, 0, 0.2, 0.5, true}, 0.8085993729000958, 1e-13},
                               {{49, 50, 0.05, 0, 0.2, 0.3846, false}, 2.4004610870, 1e-10},
                               {{60, 65, 0.08, 0, 0.3, 0.25, false}, 2.1334, 5e-5},
                               {{100, 95, 0.1, 0.05, 0.2, 0.5, true}, 2.4648, 5e-5}};

// Ten fixings, after Clewlow and Strickland. The arithmetic price is from ten million controlled paths.
const Published geometric_asian = {{100, 100, 0.06, 0.03, 0.2, 1, false}, 5.3425606635, 1e-10};
const Published arithmetic_asian = {geometric_asian.option, 5.5327, 3e-4};

// Averaged continuously; attributed to Linetsky, 2004.
const Published continuous_asians[] = {
    {{1.9, 2, 0.05, 0, 0.5, 1, false}, 0.193174}, {{2, 2, 0.05, 0, 0.5, 1, false}, 0.246416},
    {{2.1, 2, 0.05, 0, 0.5, 1, false}, 0.306220}, {{2, 2, 0.02, 0, 0.1, 1, false}, 0.055986},
    {{2, 2, 0.18, 0, 0.3, 1, false}, 0.218388},   {{2, 2, 0.0125, 0, 0.25, 2, false}, 0.172269},
    {{2, 2, 0.05, 0, 0.5, 2, false}, 0.350095}};

TEST(Options, TheClosedFormGivesPublishedPrices) {
  const auto expect = [](const Published& known, bool asian) {
    const GeometricPayoff payoff(known.option, {.steps = 10, .asian = asian});
    EXPECT_NEAR(discount(known.option) * payoff.mean, known.price, known.precision);
  };
  for (const Published& known : europeans) expect(known, false);
  expect(geometric_asian, true);
}

// With no strike to speak of, the payoff is lognormal.
TEST(Options, QuadratureGivesTheMomentsOfALognormal) {
  for (const double volatility : {1e-5, 0.2, 2.0}) {
    const GeometricPayoff payoff({1, 1e-30, 0, 0, volatility, 1, false}, {.steps = 1});
    const double w = std::exp(volatility * volatility);
    EXPECT_NEAR(payoff.variance / std::expm1(volatility * volatility), 1, 1e-6);
    EXPECT_NEAR((payoff.excess_kurtosis + 3) / (w * w * (w * w + 2 * w + 3) - 3), 1, 1e-6);
  }
}

const bool european = for_each_variant("options", "KnownEuropeans", [](const Subject& subject) {
  for (const Published& known : europeans) {
    const Values summary =
        summary_of(subject, "payoff=european paths=200000 steps=1", {portfolio_of(known.option)});
    const double error =
        discount(known.option) * std::sqrt(GeometricPayoff(known.option, {.steps = 1}).variance / 200000);
    EXPECT_NEAR(summary.real("price"), known.price, 5 * error);
    EXPECT_NEAR(summary.real("standard_error"), error, 0.2 * error);
  }

  // Hull's delta, from the same paths at two spots.
  const auto price_at = [&](double spot) {
    return summary_of(subject,
                      cat("payoff=european paths=400000 steps=1 strike=50 maturity=0.3846 spot=", spot))
        .real("price");
  };
  EXPECT_NEAR((price_at(49.25) - price_at(48.75)) / 0.5, 0.522, 0.005);
});

const bool asian = for_each_variant("options", "KnownAsians", [](const Subject& subject) {
  const Values ten = summary_of(subject, "paths=200000 steps=10", {portfolio_of(arithmetic_asian.option)});
  EXPECT_NEAR(ten.real("price"), arithmetic_asian.price, 5 * ten.real("standard_error"));
  EXPECT_NEAR(ten.real("controlled_price"), arithmetic_asian.price,
              5 * ten.real("controlled_error") + arithmetic_asian.precision);
  EXPECT_LT(ten.real("controlled_error"), 0.001);

  // Fixings at the ends of the steps err by a multiple of 1 / steps, which two step counts cancel.
  for (const Published& known : continuous_asians) {
    const Values coarse = summary_of(subject, "paths=16384 steps=16", {portfolio_of(known.option)});
    const Values fine = summary_of(subject, "paths=16384 steps=32", {portfolio_of(known.option)});
    const double error = std::hypot(2 * fine.real("controlled_error"), coarse.real("controlled_error"));
    EXPECT_NEAR(2 * fine.real("controlled_price") - coarse.real("controlled_price"), known.price,
                5 * error + 2e-4 * known.price);
    EXPECT_LT(error, 0.006 * known.price);
  }
});

// Without volatility, the price doubles in each of two steps: the average is 300.
const bool by_hand = for_each_variant("options", "KnownAnswer", [](const Subject& subject) {
  const double ln2 = std::log(2.0);
  const Values summary =
      summary_of(subject, "paths=70 steps=2", {portfolio_of({100, 60, ln2, 0, 0, 2, false})});
  EXPECT_NEAR(summary.real("price"), (300 - 60) / 4.0, 60 * 16 * subject.unit_roundoff());
});

// More numbers than two buffers hold, in chunks that end inside a batch and inside an option.
const bool chunks = for_each_variant("options", "ManyChunks", [](const Subject& subject) {
  if (subject.variant.backend == Backend::cpu) GTEST_SKIP() << "only GPU variants store random numbers";
  EXPECT_GT(summary_of(subject, "options=3 paths=4000001 steps=101").real("price"), 0);
});

const bool long_sums = for_each_variant("options", "TenBillionPaths", [](const Subject& subject) {
  if (subject.variant.info.name != "cuda-6-pairs") GTEST_SKIP() << "only the top rung is quick enough";
  const Values summary =
      summary_of(subject, "payoff=european paths=1e10 steps=1", {portfolio_of(europeans[0].option)});
  EXPECT_NEAR(summary.real("price"), europeans[0].price, 5 * summary.real("standard_error"));
  EXPECT_LT(summary.real("standard_error"), 6e-5);
});

// Against two single steps in f64, over every pair of steps that counts as short.
template <class T> void expect_pairs_accurate() {
  const Terms<T> terms{.drift = T{0.125}};
  for (int i = -40; i <= 40; ++i) {
    for (int j = -40; j <= 40; ++j) {
      const T first = static_cast<T>(i) / 80;
      const T second = static_cast<T>(j) / 80;
      Path<T, SeriesMath<T>> path;
      path.two_short_steps(terms, first - terms.drift, second - terms.drift);
      const double last = double{first} + second;
      EXPECT_NEAR(path.log_price, last, 3 * unit_roundoff<T>);
      EXPECT_NEAR(path.sum_of_logs, first + last, 5 * unit_roundoff<T>);
      EXPECT_NEAR(path.sum_of_prices / (std::exp2(double{first}) + std::exp2(last)), 1, 6 * unit_roundoff<T>);
    }
  }
}

TEST(Options, FixingsInPairsAreGoodToRounding) {
  expect_pairs_accurate<float>();
  expect_pairs_accurate<double>();
}

template <class T> bool steps_are_short(int steps) {
  return terms_of<T>(Array<Option>(1, {100, 100, 0.05, 0, 0.2, 1, false}), steps)[0].has_short_steps();
}

TEST(Options, FixingsGoInPairsOnlyOverShortSteps) {
  EXPECT_FALSE(steps_are_short<float>(15));
  EXPECT_TRUE(steps_are_short<float>(16));
  EXPECT_FALSE(steps_are_short<double>(24));
  EXPECT_TRUE(steps_are_short<double>(25));
}

template <class T> void expect_series_accurate() {
  const double u = unit_roundoff<T>;
  for (int i = 0; i <= 2000; ++i) {
    const auto turn = static_cast<T>(i / 2000.0 - 0.5);
    const T power = 110 * turn;
    const auto level = static_cast<T>(std::pow(0.5, 53 * std::pow(i / 2000.0, 4)));
    EXPECT_NEAR(SeriesMath<T>::exp2(power) / std::exp2(double{power}), 1, 4 * u);
    EXPECT_NEAR(SeriesMath<T>::log2(level), std::log2(double{level}), -6 * u * std::log2(double{level}));
    EXPECT_NEAR(SeriesMath<T>::point_on_circle(turn).x, std::cos(2 * std::numbers::pi * turn), 10 * u);
    EXPECT_NEAR(SeriesMath<T>::point_on_circle(turn).y, std::sin(2 * std::numbers::pi * turn), 10 * u);
  }
}

TEST(Options, SeriesAreGoodToAFewRoundings) {
  expect_series_accurate<float>();
  expect_series_accurate<double>();
}

TEST(Options, CpuKernelPricesAPart) { expect_prices_a_part(price_on_cpu<double>); }

TEST(Options, ABadPortfolioIsRefusedWithItsCause) {
  const std::pair<Columns, const char*> cases[] = {
      {{}, ""},
      {{{"strike", {}}}, "no array named 'strike'"},
      {{{"rate", {0.1, 0.2}}}, "'rate' has 2 elements, but 'spot' has 1"},
      {{{"put", {0, 1}}}, "'put' has 2 elements"},
      {{{"volatility", {20}}}, "element 0 of 'volatility' is 20, but must be from 0 to 10"},
      {{{"spot", {-1}}}, "'spot' is -1"},
      {{{"maturity", {0}}}, "'maturity' is 0"},
      {{{"dividend", {std::nan("")}}}, "not a finite"},
      {{{"put", {-1}}}, "0 for a call or 1 for a put"},
      {{{"dividends", {0.1}}}, "did you mean 'dividend'"},
      {{{"volatility", {2}}, {"maturity", {30}}}, "option 0: the price could grow or shrink"}};
  for (const auto& bad : cases) {
    const std::string message =
        refusal([&] { make_problem(workload(), "f32", "paths=1", {portfolio(bad.first)}); });
    EXPECT_TRUE(mentions(message, bad.second));
    EXPECT_EQ(message.starts_with("book.h5"), !bad.first.empty()) << message;
  }
  Dataset empty;
  empty.keep("spot", std::vector<double>());
  EXPECT_TRUE(mentions(refusal([&] { make_problem(workload(), "f32", "", {empty}); }), "options, not 0"));
  EXPECT_TRUE(
      mentions(refusal([] { make_problem(workload(), "f32", "volatility=9"); }), "lower the volatility"));
}

}  // namespace
}  // namespace dwarfbench::test::options_test
