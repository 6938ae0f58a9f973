#include "common/runner/forecast.hpp"

#include "common/base/text.hpp"
#include "common/measure/trial.hpp"

namespace dwarfbench {
namespace {

constexpr double least_runs = 2;  // one to check, one to time

}  // namespace

AnyProblem& Forecast::pilot(const std::string& size) {
  std::unique_ptr<AnyProblem>& problem = pilots_[size];
  if (problem) return *problem;

  // The size sets the numbers, and the case keeps its choices: its kind of matrix, say.
  const Workload& workload = find_workload(spec_.workload);
  const auto is_a_size = [&](const std::string& name) {  // as a NAS class is
    const Values small = workload.resolve("small", {}, false);
    const Values large = workload.resolve("large", {}, false);
    return small.has(name) && large.has(name) && *small.find(name) != *large.find(name);
  };
  Values choices;
  for (const auto& [name, value] : spec_.given) {
    if (!find_param(workload.info.params, name)->choices.empty() && !is_a_size(name))
      choices.set(name, value);
  }
  Request request{workload.resolve(size, choices, false), choices};
  auto built = workload.make_problem(spec_.precision, request);
  built->prepare_without_check();
  problem = std::move(built);
  return *problem;
}

std::string Forecast::why_too_slow(const VariantEntry& variant, double timeout_s) {
  if (!spec_.files.empty()) return "";  // a generated pilot says little about a file
  const auto fits = [&](double run_s) { return least_runs * run_s < timeout_s; };

  // A small size underuses the machine and so overstates the time. A larger one is tried before giving up.
  double seconds_per_item = 1 / find_workload(spec_.workload).info.least_rate;
  std::string basis;
  for (const std::string size : {"small", "medium", "large"}) {
    if (fits(seconds_per_item * items_)) return "";
    try {
      AnyProblem& problem = pilot(size);
      const double items = problem.work().items;
      if (items > items_ / 2 || (!basis.empty() && !fits(2 * seconds_per_item * items))) break;
      Trial trial(problem, variant, spec_.precision, default_tuning(variant));
      trial.upload(0);
      trial.run(false);
      seconds_per_item = trial.run(false).seconds / items;
      basis = size;
    } catch (const Skip&) {
      break;
    }
  }
  if (basis.empty() || fits(seconds_per_item * items_)) return "";
  return cat("predicted from size ", basis, " to take ", human_seconds(seconds_per_item * items_),
             " a run, which would overrun --timeout ", timeout_s);
}

}  // namespace dwarfbench
