#include "common/measure/energy_window.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "common/base/stopwatch.hpp"
#include "common/base/text.hpp"
#include "common/cpu/rapl.hpp"
#include "common/gpu/device.hpp"
#include "common/gpu/nvml.hpp"
#include "common/gpu/profiler_range.hpp"

namespace dwarfbench {
namespace {

constexpr double least_batch_s = 0.1;  // long beside the ranks' agreeing whether to go on
constexpr double patience = 3;         // in windows, for a counter that seldom or never moves
constexpr double least_noted_share = 0.005;
constexpr const char* no_time = "--timeout left no room for the energy window";

// A batch runs each set of operands the same number of times.
class Batches {
 public:
  Batches(const AnyProblem& problem, Trial& trial)
      : group_(problem.group()), sets_(problem.operand_sets()), trial_(trial) {
    for (int i = 0; i < 5; ++i) {
      const Stopwatch waiting;
      trial.timer().synchronize();
      empty_wait_s_ = std::min(empty_wait_s_, waiting.seconds());
    }
  }

  // Finds the length of a batch, and meanwhile brings the power up to its level.
  void lead_in(cudaStream_t stream) {
    while (run(stream) < least_batch_s) repeats_ *= 2;
    tally_ = {};
  }

  // Returns the slowest rank's time.
  double run(cudaStream_t stream) {
    const Stopwatch batch;
    for (int set = sets_ - 1; set >= 0; --set) {
      if (sets_ > 1) tally_.upload_s += trial_.upload(set);
      group_.together([&] {
        for (Index i = 0; i < repeats_; ++i) run_once(stream);
      });
    }
    return group_.max_of(batch.seconds());
  }

  Index runs() const { return tally_.runs; }

  // Most variants have an empty reset. Its quickest time shows that, where a sum would hold interruptions.
  void note_extras(double window_s, std::vector<std::string>& notes) const {
    const bool resets = tally_.least_reset_s > 2 * empty_wait_s_ + 1e-6;
    const double reset_s = resets ? tally_.least_reset_s * static_cast<double>(tally_.runs) : 0;
    for (const auto& [phase, seconds] : {std::pair{"reset", reset_s}, std::pair{"upload", tally_.upload_s}}) {
      const double share = group_.max_of(seconds) / window_s;
      if (share < least_noted_share) continue;
      notes.push_back(
          cat("the energy includes ", phase, " between runs: ", std::round(100 * share), "% of the window"));
    }
  }

 private:
  struct Tally {
    Index runs = 0;
    double upload_s = 0;
    double least_reset_s = std::numeric_limits<double>::infinity();
  };

  // A run starts on an idle device, as in a timed sample.
  void run_once(cudaStream_t stream) {
    const Stopwatch resetting;
    trial_.variant().reset();
    trial_.timer().synchronize();
    tally_.least_reset_s = std::min(tally_.least_reset_s, resetting.seconds());

    trial_.run_bare(stream);
    trial_.timer().synchronize();
    ++tally_.runs;
  }

  const Group& group_;
  int sets_;
  Trial& trial_;
  Index repeats_ = 1;
  double empty_wait_s_ = std::numeric_limits<double>::infinity();
  Tally tally_;
};

}  // namespace

PowerSources power_sources(Backend backend) {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  const PowerSource host = host_power(name.data(), powercap_folder());
  if (backend == Backend::cpu) return {host, no_power("the host is the device")};
  const Gpu& gpu = current_gpu();
  if (gpu.uuid.starts_with("MIG")) return {no_power("a MIG slice has no energy counter of its own"), host};
  return {gpu_power(name.data(), gpu.bus_id, nvml::system_library), host};
}

Energy measure_energy(const AnyProblem& problem, const VariantEntry& variant, Trial& trial,
                      const PowerSources& sources, const WindowPolicy& policy,
                      std::vector<std::string>& notes) {
  const Group& group = problem.group();
  PowerMeter device(group, sources.device, policy.least_s);
  PowerMeter host(group, sources.host, policy.least_s);
  Energy energy = unavailable_energy(variant, device.unavailable());
  if (!device.unavailable().empty() && !host.unavailable().empty()) return energy;

  const double pass_s = policy.run_s * problem.operand_sets();
  bool in_time = policy.has_time_for(policy.least_s + 4 * least_batch_s + pass_s);
  if (!in_time) return unavailable_energy(variant, no_time);

  trial.clear();  // so that the check sees what the window wrote
  const ProfilerRange range("energy");
  Batches batches(problem, trial);
  double window_s = 0;
  trial.timer().time([&](cudaStream_t stream) {
    if (pass_s < least_batch_s) batches.lead_in(stream);
    group.barrier();
    device.start();
    host.start();
    const Stopwatch window;
    for (bool goes_on = true; goes_on && in_time;) {
      const double batch_s = batches.run(stream);
      window_s = group.max_of(window.seconds());
      const bool needs_longer = device.needs_longer() || host.needs_longer();
      goes_on = group.max_of(needs_longer ? 1 : 0) > 0 && window_s < patience * policy.least_s;
      in_time = !goes_on || policy.has_time_for(batch_s);
    }
    device.stop();
    host.stop();
  });

  const Power on_device = device.result();
  const Power on_host = host.result();
  const double run_s = window_s / static_cast<double>(batches.runs());
  energy.window_s = window_s;
  energy.runs = batches.runs();
  if (on_device.watts) {
    energy.watts = on_device.watts;
    energy.joules = *on_device.watts * run_s;
    energy.work_per_joule.value = problem.work_done().items / (*on_device.watts * run_s) * 1e-9;
  } else if (energy.unavailable.empty()) {
    energy.unavailable = in_time ? on_device.unavailable : no_time;
  }
  if (on_host.watts) {
    energy.host_watts = on_host.watts;
    energy.host_joules = *on_host.watts * run_s;
  }
  for (const Power& power : {on_device, on_host}) {
    if (power.watts && !power.left_out.empty())
      notes.push_back("the energy leaves out DRAM: " + power.left_out);
  }
  if (on_device.watts || on_host.watts) batches.note_extras(window_s, notes);
  return energy;
}

}  // namespace dwarfbench
