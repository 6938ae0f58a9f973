#include "common/measure/measure.hpp"

#include <algorithm>

#include "common/base/stopwatch.hpp"
#include "common/base/text.hpp"
#include "common/gpu/profiler_range.hpp"
#include "common/measure/energy_window.hpp"
#include "common/measure/statistics.hpp"
#include "common/measure/trial.hpp"
#include "common/mpi/collectives.hpp"

namespace dwarfbench {
namespace {

constexpr int most_warm_ups = 20;
constexpr int least_steady_samples = 11;
constexpr int least_slow_samples = 3;  // taken even past the budget, up to `slow_budgets` times it
constexpr double slow_budgets = 5;
constexpr int most_samples = 200;
constexpr double steady_uncertainty = 0.01;
constexpr double noisy_uncertainty = 0.05;

// Ranks must take the same steps, so every decision here rests on figures that they have agreed on.
class Measurer {
 public:
  Measurer(AnyProblem& problem, const VariantEntry& variant, std::string_view precision, const Tuning& tuning,
           const Policy& policy, Measurement& result)
      : problem_(problem),
        variant_(variant),
        group_(problem.group()),
        distributed_(variant.role == Role::distributed),
        policy_(policy),
        result_(result),
        trial_(problem, variant, precision, tuning) {
    times_.setup_s = group_.max_of(trial_.setup_s());
  }

  void measure() {
    const Stopwatch first_pass;
    double run_s = 0;
    double transfer_s = 0;
    for (int set = sets() - 1; set >= 0; --set) {
      transfer_s += trial_.upload(set);
      run_s += group_.max_of(trial_.run(false).wall_s);
      transfer_s += trial_.download();
      if (!passes(set, "")) return;
    }
    if (trial_.has_own_copies())
      times_.transfer_s = group_.max_of(trial_.setup_copy_s() + transfer_s / sets());
    closing_s_ = (first_pass.seconds() - run_s) / sets();

    if (!has_time_for(run_s)) {
      throw Skip(cat("one run takes ", human_seconds(run_s), ", so timing it would overrun --timeout ",
                     policy_.timeout_s));
    }
    warm_up(run_s);
    take_samples();
    trial_.download();
    if (passes(0, "in the last timed run, ") && (!policy_.energy || passes_energy_window())) conclude();
  }

 private:
  int sets() const { return problem_.operand_sets(); }

  // Leaves a margin, and room for the last download and check.
  bool has_time_for(double seconds) const {
    const double end_s = policy_.spent_s + started_.seconds() + 1.25 * (seconds + closing_s_);
    return group_.max_of(end_s) < 0.9 * policy_.timeout_s;
  }

  bool passes(int set, const char* when) {
    const ProfilerRange range("check");
    Verdict verdict;
    group_.together([&] { verdict = problem_.check(set); });
    const auto& worst = result_.check;
    if (!worst || !verdict.passed() || verdict.error * worst->tolerance > worst->error * verdict.tolerance) {
      result_.check = verdict;
    }
    result_.summary = problem_.summary(set);
    const auto doubter = static_cast<int>(group_.max_of(verdict.passed() ? -1 : group_.rank()));
    if (doubter < 0) return true;
    result_.status = Status::wrong;
    result_.reason = cat(when, broadcast_text(group_, verdict.detail, doubter));
    return false;
  }

  void warm_up(double spent_s) {
    for (int i = 0; i < most_warm_ups && spent_s < policy_.warm_up_s; ++i)
      spent_s += group_.max_of(trial_.run(false).wall_s);
  }

  // A sample is the mean over the sets of operands. It ends on the first, which the summary describes.
  void take_sample() {
    Timing mean{0, 0};
    for (int set = sets() - 1; set >= 0; --set) {
      if (sets() > 1) trial_.upload(set);
      const Timing timing = trial_.run(!policy_.warm_cache);
      mean.seconds += timing.seconds / sets();
      mean.wall_s += timing.wall_s / sets();
      mean.communication_s += timing.communication_s / sets();
    }
    times_.samples_s.push_back(group_.max_of(mean.seconds));
    wall_samples_.push_back(group_.max_of(mean.wall_s));
    own_samples_.push_back(mean);
  }

  bool has_enough(double spent_s) const {
    const auto count = std::ssize(times_.samples_s);
    if (policy_.reps > 0) return count >= policy_.reps;
    if (count < least_slow_samples) return spent_s > slow_budgets * policy_.budget_s;
    if (count >= most_samples || spent_s > policy_.budget_s) return true;
    return count >= least_steady_samples && uncertainty(times_.samples_s) < steady_uncertainty;
  }

  void take_samples() {
    trial_.timer().take_disturbances();  // those of the warm-up
    const Stopwatch sampling;
    double sample_s = 0;
    do {
      const Stopwatch one;
      take_sample();
      sample_s = one.seconds();
    } while (!has_enough(group_.max_of(sampling.seconds())) && has_time_for(sample_s));
    note_disturbances();
  }

  bool passes_energy_window() {
    const WindowPolicy window{median(wall_samples_), [&](double seconds) { return has_time_for(seconds); }};
    const Energy energy =
        measure_energy(problem_, variant_, trial_, power_sources(variant_.backend), window, result_.notes);
    if (energy.runs) {
      trial_.download();
      if (!passes(0, "after the energy window, ")) return false;
    }
    result_.energy = energy;
    return true;
  }

  void note_disturbances() {
    const auto by_rank = gather_lists(group_, join(trial_.timer().take_disturbances(), "\n"));
    for (const std::string& lines : by_rank) {
      for (const std::string& line : split(lines, '\n')) {
        if (std::ranges::count(result_.notes, line) == 0) add_note(line);
      }
    }
  }

  // Each sample is split as its slowest rank spent it.
  void split_time(double Timing::* clock) {
    const auto medians = [&](auto part) {
      std::vector<double> own(own_samples_.size());
      std::ranges::transform(own_samples_, own.begin(), part);
      return gather_values(group_, median(own));
    };
    const auto communication = [=](const Timing& t) { return std::min(t.communication_s, t.*clock); };
    const RankTimes ranks{medians([=](const Timing& t) { return t.*clock; }),
                          medians([=](const Timing& t) { return t.*clock - communication(t); }),
                          medians(communication)};
    std::vector<double> of_slowest(own_samples_.size());
    for (std::size_t i = 0; i < of_slowest.size(); ++i)
      of_slowest[i] = own_samples_[i].*clock == times_.samples_s[i] ? communication(own_samples_[i]) : 0;
    group_.max(of_slowest);
    times_.communication_s = median(of_slowest);
    times_.compute_s = times_.run_s - median(of_slowest);
    times_.by_rank = ranks;
  }

  void conclude() {
    const auto count = std::ssize(times_.samples_s);
    times_.run_s = median(times_.samples_s);
    times_.wall_s = median(wall_samples_);

    // Work that the events did not enclose shows as a gap between the two clocks.
    const double explained_s = 1.05 * times_.run_s + 3 * trial_.timer().overhead_s() + 20e-6;
    const bool by_wall = times_.wall_s > group_.max_of(explained_s);
    if (by_wall) {
      add_note(cat("timed by the wall clock: events saw only ", human_seconds(times_.run_s), " of it"));
      times_.samples_s = wall_samples_;
      times_.run_s = times_.wall_s;
    }
    if (distributed_) split_time(by_wall ? &Timing::wall_s : &Timing::seconds);

    times_.noisy = uncertainty(times_.samples_s) > noisy_uncertainty;
    if (count < policy_.reps)
      add_note(cat("--timeout left room for ", count, " of ", policy_.reps, " samples"));
    add_note(trial_.variant().note());
    if (result_.check) add_note(result_.check->note);
    result_.time = times_;
  }

  void add_note(std::string note) {
    if (!note.empty()) result_.notes.push_back(std::move(note));
  }

  const Stopwatch started_;
  AnyProblem& problem_;
  const VariantEntry& variant_;
  const Group& group_;
  bool distributed_;
  const Policy& policy_;
  Measurement& result_;
  Trial trial_;
  Times times_;
  std::vector<double> wall_samples_;
  std::vector<Timing> own_samples_;
  double closing_s_ = 0;
};

}  // namespace

const char* name_of(Status status) {
  switch (status) {
    case Status::ok: return "ok";
    case Status::wrong: return "wrong";
    case Status::error: return "error";
    case Status::timeout: return "timeout";
    default: return "skipped";
  }
}

Measurement measure(AnyProblem& problem, const VariantEntry& variant, std::string_view precision,
                    const Tuning& tuning, const Policy& policy) {
  const ProfilerRange range(cat(variant.workload, "/", variant.info.name).c_str());
  Measurement result;
  try {
    problem.group().together(
        [&] { Measurer(problem, variant, precision, tuning, policy, result).measure(); });
  } catch (const Skip& skip) {
    return {Status::skipped, skip.what()};
  } catch (const std::exception& error) {
    return {Status::error, error.what()};
  }
  return result;
}

}  // namespace dwarfbench
