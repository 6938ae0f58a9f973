#include "common/measure/trial.hpp"

#include "common/base/stopwatch.hpp"
#include "common/base/text.hpp"
#include "common/gpu/features.hpp"
#include "common/gpu/profiler_range.hpp"
#include "common/workload/precisions.hpp"
#include "common/workload/registry.hpp"

namespace dwarfbench {

std::string why_code_lacks(int needed, const Gpu& gpu, bool has_wgmma) {
  if (needed == sm_90a ? has_wgmma : gpu.code_architecture >= needed) return "";
  return cat("needs sm_", needed == sm_90a ? "90a" : cat(needed), "; the card is sm_", gpu.architecture,
             " and runs code built for sm_", gpu.code_architecture);
}

std::string why_unrunnable(const VariantEntry& variant, std::string_view precision) {
  if (!variant.left_out.empty()) return variant.left_out;
  if (factory_for(variant, precision) == nullptr) return why_not_in(variant, precision);
  if (variant.backend == Backend::cpu) return "";
  try {
    const int needed = variant.info.architecture;
    return why_code_lacks(needed, current_gpu(), needed == sm_90a && code_has_wgmma());
  } catch (const Skip& no_gpu) {
    return no_gpu.what();
  }
}

Trial::Trial(AnyProblem& problem, const VariantEntry& variant, std::string_view precision,
             const Tuning& tuning)
    : problem_(problem), resident_(variant.backend == Backend::cuda || variant.role == Role::distributed) {
  problem.group().together([&] {
    if (const std::string reason = why_unrunnable(variant, precision); !reason.empty()) throw Skip(reason);
    timer_ = make_timer(variant);
  });
  const double copied_before = timer_->copy_s();
  const double seconds =
      wall_time("setup", [&] { phases_ = problem.set_up(factory_for(variant, precision), tuning); });
  setup_copy_s_ = timer_->copy_s() - copied_before;
  setup_s_ = seconds - setup_copy_s_;
}

double Trial::upload(int operand_set) {
  return wall_time("upload", [&] { phases_->upload(operand_set); });
}

double Trial::download() {
  if (resident_) poison_host_output();  // or the last variant's answer would still be there
  return wall_time("download", [&] { phases_->download(); });
}

void Trial::clear() {
  wall_time("reset", [&] {
    if (!resident_) poison_host_output();
    for (const DeviceBytes memory : phases_->device_outputs()) timer_->poison(memory);
    timer_->synchronize();
    variant().reset();
  });
}

Timing Trial::run(bool flush_caches) {
  clear();
  if (flush_caches) timer_->flush_caches();
  timer_->synchronize();
  problem_.group().barrier();

  const ProfilerRange range("run");
  const double communicated_before = Communicating::seconds_so_far();
  Timing timing{};
  problem_.group().together([&] {
    timing = timer_->time([&](cudaStream_t stream) { phases_->run(stream); });
    timing.communication_s = Communicating::seconds_so_far() - communicated_before;
  });
  return timing;
}

double Trial::wall_time(const char* phase, const std::function<void()>& action) {
  const ProfilerRange range(phase);
  double seconds = 0;
  problem_.group().together([&] {
    const Stopwatch stopwatch;
    action();
    timer_->synchronize();
    seconds = stopwatch.seconds();
  });
  return seconds;
}

void Trial::poison_host_output() {
  for (const ArrayRef& array : problem_.output()) poison_on_host(array.bytes());
}

}  // namespace dwarfbench
