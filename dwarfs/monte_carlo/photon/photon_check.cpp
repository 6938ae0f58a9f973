#include "dwarfs/monte_carlo/photon/photon_check.hpp"

#include <numeric>

#include "common/base/text.hpp"

namespace dwarfbench::photon {
namespace {

// Each of the three families of tests below fails a correct variant less than 80 e^-21 of the time: 6e-8.
constexpr double rarity = 21;

// What one photon can put into any set of tallies. It passes 1 only by winning at roulette.
constexpr double largest_score = 1.02;

// Two samples, of the variant's photons and of the check's, whose scores should have the same mean.
struct Samples {
  double theirs;
  double ours;

  // The log-likelihood ratio, as if the scores were all 0 or largest_score. No other scores in that range
  // stray further (Hoeffding, 1963), so it passes L with a probability below 2 (1 + L) e^-L.
  double surprise(double their_mean, double our_mean) const {
    const double pooled = (theirs * their_mean + ours * our_mean) / (theirs + ours);
    const auto term = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
    const auto divergence = [&](double mean) {
      return (term(mean, pooled) + term(largest_score - mean, largest_score - pooled)) / largest_score;
    };
    return theirs * divergence(their_mean) + ours * divergence(our_mean);
  }
};

// Keeps the test that comes nearest to failing. Its error is the share that it uses of its bound.
struct WorstTest {
  Verdict verdict{.error = 0, .tolerance = 1};

  template <class Describe> void consider(double error, Describe describe) {
    if (error <= verdict.error || std::isnan(verdict.error)) return;
    verdict.error = error;
    verdict.detail = describe();
  }
};

// For each cell, the sum over those that are neither deeper nor further out.
std::vector<Index> sums_from_corner(const Index* map, const Experiment& experiment) {
  std::vector<Index> sums(map, map + experiment.cells());
  for (auto row = sums.begin(); row != sums.end(); row += experiment.rings)
    std::partial_sum(row, row + experiment.rings, row);
  for (int cell = experiment.rings; cell < experiment.cells(); ++cell)
    sums[cell] += sums[cell - experiment.rings];
  return sums;
}

// Roulette is a fair game, so its balance is a martingale, and Freedman's inequality bounds it. A photon
// plays 1.11 games on average.
double roulette_bound(double photons) {
  const double games = 1.25 * photons + 64;
  const double largest_win = (roulette_odds - 1.0) * roulette_weight;
  return std::sqrt(2 * rarity * games * largest_win * roulette_weight) + 2 * rarity * largest_win / 3;
}

}  // namespace

TallyCheck::TallyCheck(const Experiment& experiment, const Tissue& tissue, const Group& /*group*/)
    : experiment_(experiment),
      specular_share_(specular_share(tissue)),
      fates_(follow_whole_photons(experiment, tissue)) {}

std::string TallyCheck::why_unbalanced(const Tallies& out) const {
  const Index launched = experiment_.photons * full_weight;
  const Index gained = out.weights[roulette_gained];
  const Index most_gained = launched / 50 + full_weight;
  if (gained < 0 || gained > most_gained) return cat("roulette cannot have added a weight of ", gained);

  Index left = launched + gained;
  for (int tally = 0; tally < experiment_.tallies(); ++tally) {
    if (tally == roulette_gained) continue;
    const Index weight = out.weights[tally];
    if (weight < 0) return cat("tally ", tally, " is ", weight, ", and no weight is negative");
    if (weight > left) return "weight is not conserved: the tallies hold more than was launched";
    left -= weight;
  }
  if (left > 0) return cat("weight is not conserved: ", left, " of ", launched, " units are in no tally");

  const double share = static_cast<double>(out.weights[specular]) / static_cast<double>(launched);
  if (std::abs(share - specular_share_) > 1.0 / full_weight)
    return cat("the specular reflection is ", significant(share, 9), ", not ",
               significant(specular_share_, 9));
  return "";
}

Verdict TallyCheck::operator()(const Tallies& out) const {
  if (std::string why = why_unbalanced(out); !why.empty())
    return {.error = std::numeric_limits<double>::infinity(), .tolerance = 1, .detail = std::move(why)};

  const Samples samples{static_cast<double>(experiment_.photons), static_cast<double>(fates_.photons)};
  WorstTest worst;
  const auto compare = [&](Index weight, Index count, double tests, auto name) {
    const double theirs = static_cast<double>(weight) / full_weight / samples.theirs;
    const double ours = static_cast<double>(count) / samples.ours;
    const double surprise = std::max(samples.surprise(theirs, ours), 0.0);
    worst.consider(std::sqrt(surprise / (rarity + std::log(tests))), [&] {
      return cat(name(), " is ", theirs, " of the light, but ", ours, " in an independent simulation");
    });
  };

  const int cells = experiment_.cells();
  const Index* our_map = &fates_.counts[total_count];
  const std::vector<Index> their_sums = sums_from_corner(out.map(), experiment_);
  const std::vector<Index> our_sums = sums_from_corner(our_map, experiment_);
  compare(out.weights[specular] + out.weights[reflected], fates_.counts[specular] + fates_.counts[reflected],
          4, [] { return "what is reflected"; });
  compare(out.weights[transmitted], fates_.counts[transmitted], 4, [] { return "what is transmitted"; });
  compare(out.weights[unfinished], fates_.counts[unfinished], 4, [] { return "what is unfinished"; });
  compare(their_sums.back(), our_sums.back(), 4, [] { return "what is absorbed"; });

  for (int cell = 0; cell < cells; ++cell) {
    const auto place = [&] {
      return cat("slice ", cell / experiment_.rings, " and ring ", cell % experiment_.rings);
    };
    compare(out.map()[cell], our_map[cell], 2 * cells, [&] { return "what is absorbed in " + place(); });
    compare(their_sums[cell], our_sums[cell], 2 * cells, [&] { return "what is absorbed up to " + place(); });
  }

  const auto balance = static_cast<double>(out.weights[roulette_lost] - out.weights[roulette_gained]);
  worst.consider(std::abs(balance) / roulette_bound(samples.theirs), [&] {
    return cat("roulette is not fair: on balance it took the weight of ", balance / full_weight, " photons");
  });
  worst.verdict.note = note_on(out);
  return worst.verdict;
}

std::string TallyCheck::note_on(const Tallies& out) const {
  const auto photons = static_cast<double>(experiment_.photons);
  std::vector<std::string> notes;
  if (out.weights[unfinished] > 0) {
    notes.push_back(cat(significant(static_cast<double>(out.weights[unfinished]) / full_weight / photons, 3),
                        " of the light was given up after ", most_events,
                        " events, and is in no other figure"));
  }
  // Where a share is near a half, which is the hardest to test.
  const double slack =
      std::sqrt((rarity + std::log(4)) / 2 * (1 / photons + 1 / static_cast<double>(fates_.photons)));
  if (slack > 0.01) {
    notes.push_back(cat("the samples are small, so a total that is off by ",
                        significant(std::min(slack, 1.0), 2), " of the light could pass the check"));
  }
  return join(notes, "; ");
}

}  // namespace dwarfbench::photon
