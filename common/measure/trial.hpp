// One variant, set up on one problem and ready to be run.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/gpu/device.hpp"
#include "common/measure/timer.hpp"
#include "common/workload/problem.hpp"

namespace dwarfbench {

// Why the code that the driver loaded lacks a needed architecture, or "". A new card may be running old code.
std::string why_code_lacks(int needed, const Gpu& gpu, bool has_wgmma);

// Why this build or card cannot run the variant in that precision, or "". Touches CUDA for a GPU variant.
std::string why_unrunnable(const VariantEntry& variant, std::string_view precision);

class Trial {
 public:
  // Runs the setup phase on a prepared problem. Throws Skip where the variant cannot run.
  Trial(AnyProblem& problem, const VariantEntry& variant, std::string_view precision, const Tuning& tuning);

  double setup_s() const { return setup_s_; }
  double setup_copy_s() const { return setup_copy_s_; }  // a sparse matrix travels during setup

  // These two return their wall-clock time.
  double upload(int operand_set);
  double download();

  // Poisons the output and resets the variant, as every run does first.
  void clear();

  Timing run(bool flush_caches);

  // The run phase and nothing else, on the stream that the timer gives.
  void run_bare(cudaStream_t stream) { phases_->run(stream); }

  // Otherwise upload and download do nothing.
  bool has_own_copies() { return resident_ || !phases_->device_outputs().empty(); }

  AnyVariant& variant() { return phases_->variant(); }
  Timer& timer() { return *timer_; }

 private:
  double wall_time(const char* phase, const std::function<void()>& action);
  void poison_host_output();

  AnyProblem& problem_;
  bool resident_;  // the variant has its own copy of the output
  std::unique_ptr<Timer> timer_;
  std::unique_ptr<Phases> phases_;
  double setup_s_ = 0;
  double setup_copy_s_ = 0;
};

}  // namespace dwarfbench
