#include "dwarfs/monte_carlo/options/options.hpp"

#include <bit>

#include "common/workload/workload.hpp"
#include "dwarfs/monte_carlo/options/options_check.hpp"
#include "dwarfs/monte_carlo/options/options_portfolio.hpp"

namespace dwarfbench::options {
namespace {

// Batches have 1024 paths, unless that leaves too few to measure their variance, or too many to store.
Index batch_paths_for(Index options, Index paths) {
  const double for_variance =
      static_cast<double>(paths) / std::max(8.0, 256.0 / static_cast<double>(options));
  const auto wanted = static_cast<std::uint64_t>(std::clamp(for_variance, 1.0, 1024.0));
  const auto least = static_cast<std::uint64_t>(ceil_div(paths, 65536));
  return static_cast<Index>(std::max(std::bit_floor(wanted), std::bit_ceil(least)));
}

Simulation simulation_of(const Request& request) {
  Simulation simulation{.options = count_options(request),
                        .paths = request.params.integer("paths"),
                        .steps = static_cast<int>(request.params.integer("steps")),
                        .asian = request.params.text("payoff") == "asian"};
  simulation.batch_paths = batch_paths_for(simulation.options, simulation.paths);
  simulation.owned = request.group->share(simulation.batches());
  return simulation;
}

template <class T> struct Problem {
  Simulation shape;
  Portfolio operands;
  const Group& group;

  // An option, with its terms and all that the check keeps of it, takes less than 512 bytes.
  static double bytes_needed(const Request& request) {
    const Simulation simulation = simulation_of(request);
    return 512.0 * static_cast<double>(simulation.options) +
           sizeof(Payoffs) * static_cast<double>(simulation.slots());
  }

  explicit Problem(Request& request)
      : shape(simulation_of(request)), operands(make_portfolio(request)), group(*request.group) {
    request.params.set("options", shape.options);
  }

  Valuation make_output() const { return {Array<Payoffs>(shape.slots()), Array<Payoffs>(shape.options)}; }

  // A normal number takes four operations and a step three; a fixing adds an exponential and two sums.
  Work work() const {
    const auto options = static_cast<double>(shape.options);
    const double steps = options * static_cast<double>(shape.paths) * shape.steps;
    return {
        .flops = (shape.asian ? 10 : 7) * steps,
        .bytes = options * (sizeof(Option) + sizeof(Payoffs) * (static_cast<double>(shape.batches()) + 1)),
        .items = steps};
  }

  Dataset to_dataset() const { return portfolio_dataset(operands); }

  Values summarize(const Portfolio& in, const Valuation& out) const {
    const auto actual = [](const Payoffs& payoffs) { return payoffs.actual; };
    const auto difference = [](const Payoffs& payoffs) { return payoffs.actual - payoffs.geometric; };
    const double price = sum_over(shape.options, [&](Index i) { return out.prices[i].actual; });
    Values summary{{"price", price}, {"standard_error", standard_error(in, out, actual)}};
    if (!shape.asian || shape.paths == 1 || price == 0)
      return summary;  // with no path that pays, no error shows

    // The geometric payoff as a control variate: its known error is taken off.
    summary.set("controlled_price", sum_over(shape.options, [&](Index i) {
                  return difference(out.prices[i]) +
                         discount(in.options[i]) * GeometricPayoff(in.options[i], shape).mean;
                }));
    summary.set("controlled_error", standard_error(in, out, difference));
    return summary;
  }

  // From the variance between batches. A single path shows none, so the geometric payoff's stands in.
  template <class Part> double standard_error(const Portfolio& in, const Valuation& out, Part part) const {
    if (shape.paths == 1) {
      return std::sqrt(sum_over(shape.options, [&](Index i) {
        return std::pow(discount(in.options[i]), 2) * GeometricPayoff(in.options[i], shape).variance;
      }));
    }
    const double squares = group.sum_of(sum_over(shape.slots(), [&](Index slot) {
      const auto [option, paths] = shape.batch_in(slot);
      const auto count = static_cast<double>(paths.size());
      const double mean = discount(in.options[option]) * part(out.sums[slot]) / count;
      return count * std::pow(mean - part(out.prices[option]), 2);
    }));
    return std::sqrt(squares / static_cast<double>(shape.batches() - 1) / static_cast<double>(shape.paths));
  }
};

std::vector<Param> params() {
  std::vector<Param> all = {{.name = "payoff",
                             .help = "on the last price, or on the arithmetic average of all steps",
                             .fallback = std::string("asian"),
                             .choices = {"european", "asian"}},
                            {.name = "paths", .help = "for each option", .most = 1e11},
                            {.name = "steps", .help = "time steps of a path", .most = 100000}};
  std::ranges::copy(portfolio_params(), std::back_inserter(all));
  return all;
}

const auto registered = add_workload<Options, Problem, Check>({
    .dwarf = "monte_carlo",
    .about = "the price of a European or Asian option, by simulating paths",
    .rate_unit = "Gstep/s",
    .params = params(),
    .sizes = {.tiny = "paths=5003 steps=13",
              .small = "paths=1048576 steps=64",
              .medium = "paths=4194304 steps=256",
              .large = "paths=16777216 steps=256"},
    .awkward = {"paths=1 steps=1", "paths=3 steps=258", "payoff=european paths=777 steps=7",
                "paths=263001 steps=2", "options=37 paths=301 steps=5", "payoff=european steps=1 strike=250",
                "paths=100 steps=64 volatility=0", "paths=999 steps=8 volatility=1.5 maturity=4 dividend=0.1",
                "options=3 paths=1031 steps=27"},
    .grow = [](Values& params, int ranks) { params.set("paths", ranks * params.integer("paths")); },
    .divisions = {{"sums", 1}, {"prices"}, {"generator"}},
});

}  // namespace
}  // namespace dwarfbench::options
