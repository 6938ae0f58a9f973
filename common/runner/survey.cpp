#include "common/runner/survey.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "common/base/console.hpp"
#include "common/base/text.hpp"
#include "common/cpu/openblas.hpp"
#include "common/cpu/simd.hpp"
#include "common/cpu/topology.hpp"
#include "common/gpu/count.hpp"
#include "common/gpu/device.hpp"
#include "common/probe/cpu.hpp"
#include "common/probe/gpu.hpp"
#include "common/results/build_info.hpp"

namespace dwarfbench {
namespace {

std::string shell_word(const std::string& word) {
  const bool plain = !word.empty() && word.find_first_of(" \t\n'\"\\$`*?[]{}()<>|&;#~!") == std::string::npos;
  return plain ? word : cat("'", join(split(word, '\''), "'\\''"), "'");
}

bool user_binds() {
  return !(environment("OMP_PROC_BIND") + environment("OMP_PLACES") + environment("GOMP_CPU_AFFINITY"))
              .empty();
}

// Binding fewer threads than CPUs would put every such run on a node onto the same ones.
bool should_bind(int threads) { return !user_binds() && threads == std::ssize(launch_cpus()); }

void add_library_versions(Machine& machine, Backend backend) {
  for (const Workload* workload : all_workloads()) {
    for (const VariantEntry* variant : workload->variants()) {
      if (variant->backend != backend || variant->info.version == nullptr) continue;
      machine.libraries.set(split(variant->info.name, '-')[0], variant->info.version());
    }
  }
}

}  // namespace

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

std::string binding_text() {
  constexpr std::array policies{"none", "true", "primary", "close", "spread"};
  const int places = omp_get_num_places();
  return places == 0 ? "none" : cat(policies.at(omp_get_proc_bind()), " over ", places, " places");
}

std::string bind_threads_in_process([[maybe_unused]] int threads) {
#ifdef __linux__
  if (should_bind(threads)) {
    const std::vector<int>& cpus = launch_cpus();
#pragma omp parallel num_threads(threads)
    {
      cpu_set_t own;
      CPU_ZERO(&own);
      CPU_SET(cpus[omp_get_thread_num()], &own);
      sched_setaffinity(0, sizeof own, &own);
    }
    return cat("spread over ", threads, " places");
  }
#endif
  return binding_text();
}

void survey_cpu(Machine& machine, const Placement& placement) {
  placement.apply();
  machine.binding = binding_text();
  add_library_versions(machine, Backend::cpu);
  try {
    machine.ceilings.cpu = cpu_ceilings();
  } catch (const Skip& skip) {
    warn(cat("the CPU's ceilings were not measured: ", skip.what()));
  }
}

void survey_gpu(Machine& machine, const Placement& placement, bool with_ceilings) {
  const int devices = visible_gpus();
  Placement settled = placement;
  if (placement.wraps) settled.device %= std::max(1, devices);
  settled.apply();
  try {
    const Gpu& gpu = current_gpu();
    if (with_ceilings) {
      for (const auto& [name, value] : gpu_ceilings()) machine.ceilings.gpu.set(name, value);
    }
    machine.gpu = {gpu.name,         gpu.uuid,     gpu.architecture, gpu.multiprocessors,
                   gpu.memory_bytes, gpu.l2_bytes, settled.device,   devices};
    machine.driver = gpu.driver;
    machine.libraries.set("cuda", gpu.runtime);
    add_library_versions(machine, Backend::cuda);
  } catch (const Skip& skip) {
    machine.no_gpu = skip.what();
  } catch (const std::exception& error) {
    machine.no_gpu = cat("no usable GPU: ", error.what());
  }
}

Machine describe_launch(const std::vector<std::string>& arguments) {
  Machine machine;
  machine.host = host_name();
  machine.cpu = {cpu_model(), physical_cores(), std::ssize(launch_cpus()), name_of(best_isa()),
                 cache_bytes()};
  machine.compiler = build_info.compiler;
  machine.flags = build_info.flags;
  machine.version = build_info.version;
  machine.commit = build_info.commit;
  machine.time = utc_now();
  for (const char* variable : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"}) {
    if (machine.job_id.empty()) machine.job_id = environment(variable);
  }
  for (const std::string& argument : arguments)
    machine.command += (machine.command.empty() ? "" : " ") + shell_word(argument);
  return machine;
}

std::vector<std::string> cpu_handicaps(const Machine& machine, int threads, int ranks_on_node) {
  const CpuDescription& cpu = machine.cpu;
  std::vector<std::string> handicaps;
  const int on_node = threads * ranks_on_node;
  if (on_node < cpu.cores) handicaps.push_back(cat("it uses ", on_node, " of ", cpu.cores, " cores"));
  if (threads > cpu.cpus) handicaps.push_back(cat(threads, " threads share ", cpu.cpus, " CPUs"));
  if (!build_info.optimized) handicaps.emplace_back("this is not an optimized build");
  if (best_isa() < widest_isa()) handicaps.push_back(cat("DWARFBENCH_ISA holds it to ", cpu.isa));
  return handicaps;
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

Values worker_variables(int threads) {
  Values variables;
  if (should_bind(threads)) variables.set("OMP_PROC_BIND", "spread");
#ifdef DWARFBENCH_HAS_OPENBLAS
  // Otherwise its threads start with the process, and spin through the first measurement. The variant adds
  // them.
  variables.set("OPENBLAS_NUM_THREADS", Index{1});
  const std::string core_type = openblas::better_core_type();
  if (!core_type.empty() && environment("OPENBLAS_CORETYPE").empty())
    variables.set("OPENBLAS_CORETYPE", core_type);
#endif
  return variables;
}

}  // namespace dwarfbench
