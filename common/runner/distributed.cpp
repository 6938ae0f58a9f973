// Measuring on all the ranks of a launch at once. There are no workers: whatever fails on one rank ends all.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "common/base/console.hpp"
#include "common/base/text.hpp"
#include "common/mpi/collectives.hpp"
#include "common/mpi/world.hpp"
#include "common/runner/executor.hpp"
#include "common/runner/survey.hpp"
#include "common/runner/watchdog.hpp"

namespace dwarfbench {
namespace {

constexpr double head_start_s = 5;  // of rank 0's watchdog, which writes the record

std::array<char, 256> crash_message{};

// srun leaves the other ranks waiting for one that has died, unless it is told otherwise. Little is safe
// here, so the alarm ends this process if MPI cannot.
void end_all_after_crash(int signal) {
  std::signal(signal, SIG_DFL);
  alarm(10);
  const char* cause = signal == SIGSEGV ? "a segmentation fault\n" : "a fatal signal\n";
  std::strncat(crash_message.data(), cause, crash_message.size() - std::strlen(crash_message.data()) - 1);
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, crash_message.data(), std::strlen(crash_message.data()));
  abort_world(1);
}

void name_in_a_crash(const std::string& doing) {
  crash_message.fill(0);
  cat("dwarfbench: rank ", world().rank(), " died in ", doing, ", of ").copy(crash_message.data(), 200);
}

// Ends this process whatever its main thread is doing. Every rank has one, so they all end.
std::unique_ptr<Watchdog> watch(double timeout_s, const std::function<void()>& last_words) {
  if (!std::isfinite(timeout_s)) return nullptr;
  const bool speaks = world().rank() == 0;
  return std::make_unique<Watchdog>(timeout_s + (speaks ? 0 : head_start_s), [speaks, last_words] {
    if (speaks) last_words();
    alarm(10);  // in case MPI cannot abort from this thread; without trying, MPICH gives the job the status 9
    abort_world(1);
  });
}

class Distributed final : public Executor {
 public:
  Distributed(const Placement& placement, bool has_own_cpus, bool catch_crashes)
      : placement_(placement), has_own_cpus_(has_own_cpus) {
    name_in_a_crash("its preparations");
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
      if (catch_crashes) std::signal(signal, end_all_after_crash);
    }
  }

  // Ceilings are not measured: ranks that probe at once disturb each other, and one alone overstates its
  // share.
  void survey_cpu(Machine& machine) override {
    placement_.apply();
    machine.binding = has_own_cpus_ ? bind_threads_in_process(placement_.threads) : binding_text();
  }

  // A GPU that only some ranks lack is a fault, and no reason to skip.
  void survey_gpu(Machine& machine, bool /*with_ceilings*/) override {
    dwarfbench::survey_gpu(machine, placement_, false);
    const bool any_has_one = world().max_of(machine.gpu ? 1 : 0) > 0;
    world().together([&] {
      if (any_has_one && !machine.gpu)
        throw std::runtime_error(cat(host_name(), ": ", machine.no_gpu, "; --backend cpu runs without"));
    });
    machine.no_gpu = broadcast_text(world(), machine.no_gpu, 0);
  }

  void run(const Job& job, const JobListener& listener) override {
    const double timeout_s = job.policy.timeout_s;
    std::unique_ptr<Watchdog> watchdog;
    const auto between_variants = [&] {
      watchdog.reset();
      watchdog = watch(std::max(timeout_s, least_build_timeout_s),
                       [&] { inform(cat("dwarfbench: the ranks hung while building ", job.spec.workload)); });
      name_in_a_crash("building " + job.spec.workload);
      when_stranded(say_last_words);
    };
    const auto started = [&](const Record& record) {
      listener.started(record);
      const std::string title = cat(record.workload, " ", record.variant);
      const auto give_up = [&listener, title](const Record& row) {
        say_last_words(cat(title, ": ", row.reason));
        listener.abandoned(row);
      };
      watchdog.reset();
      watchdog = watch(timeout_s, [=] { give_up(timed_out(record, timeout_s)); });
      name_in_a_crash(title);
      when_stranded([=](const std::string& message) { give_up(failed(record, Status::error, message)); });
    };
    const auto finished = [&](const Record& record) {
      between_variants();
      world().together([&] { listener.finished(record); });  // a full disk is rank 0's alone
    };
    between_variants();
    try {
      run_job(job, {started, finished}, world());
    } catch (...) {
      when_stranded(say_last_words);  // the listener is about to go
      throw;
    }
  }

 private:
  Placement placement_;
  bool has_own_cpus_;
};

}  // namespace

void say_last_words(const std::string& message) {
  set_voice({});
  inform("dwarfbench: " + message);
}

std::unique_ptr<Executor> make_distributed_executor(const Placement& placement, bool has_own_cpus,
                                                    bool catch_crashes) {
  return std::make_unique<Distributed>(placement, has_own_cpus, catch_crashes);
}

}  // namespace dwarfbench
