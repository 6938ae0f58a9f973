// One row of results. docs/results.md describes each field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/values.hpp"
#include "common/measure/measure.hpp"

namespace dwarfbench {

inline constexpr Index results_format_version = 1;

struct CpuDescription {
  std::string model;
  Index cores = 0;
  Index cpus = 0;  // that the program was given
  std::string isa;
  Index cache_bytes = 0;
};

struct GpuDescription {
  std::string name;
  std::string uuid;
  Index architecture = 0;
  Index multiprocessors = 0;
  Index memory_bytes = 0;
  Index l2_bytes = 0;
  Index device = 0;  // its number, among the `devices` that the process could see
  Index devices = 0;
};

struct Ceilings {
  Values cpu;
  Values gpu;
};

struct Machine {
  std::string host;
  CpuDescription cpu;
  std::optional<GpuDescription> gpu;
  std::string no_gpu;  // why there is none
  std::string driver;
  Values libraries;
  std::string compiler;
  std::string flags;
  std::string version;
  std::string commit;
  std::string time;
  std::string job_id;
  std::string command;
  std::string binding;
  std::string cache_policy;
  Ceilings ceilings;
};

struct InputName {
  std::string name;  // empty for a generated input
  std::string digest;
};

struct Rate {
  double value = 0;
  std::string unit;
};

struct Limit {
  double fraction = 0;
  std::string bound;  // "memory" or "compute"
};

struct RankPlacement {
  Index rank = 0;
  std::string host;
  Index local_rank = 0;  // its place on the node
  std::string cpus;      // as in "0-7,16-23"
  Index threads = 0;
  std::optional<Index> device;  // among those that it can see
  std::string gpu;              // the UUID
  std::string cores;            // of those CPUs, each by the number of its first hardware thread
};

struct Record : Measurement {
  Index format = results_format_version;
  std::string run_id;
  std::string case_id;
  std::string size;
  InputName input;
  std::string dwarf;
  std::string workload;
  std::string variant;
  std::string backend;
  std::string role;
  std::vector<std::string> techniques;
  std::string precision;
  Values params;
  Values tuning;
  bool tuned = false;  // those values are the ones that `tune` stored
  Index seed = 1;
  Index ranks = 1;
  Index threads = 0;                     // of each rank
  std::string scaling;                   // "strong" or "weak", under --scaling
  std::string series_id;                 // there, the id that the case has on one rank
  std::string gpu_buffers;               // how `mpi-cuda` gave them to MPI: "direct" or "staged"
  std::vector<RankPlacement> placement;  // of all ranks; under --each-rank, of the one that made the record
  std::optional<Work> work;
  std::optional<Rate> rate;
  std::optional<Limit> limit;
  std::vector<std::string> handicaps;  // of a CPU variant: why a speedup over it flatters
  Machine machine;
};

// Where the summary counts `iterations`: run_s over them.
inline std::optional<double> iteration_seconds(const Record& record) {
  const Index* count = std::get_if<Index>(record.summary.find("iterations"));
  if (!record.time || count == nullptr || *count < 1) return {};
  return record.time->run_s / static_cast<double>(*count);
}

// A correct solve that fell short of its tolerance. One of its notes says how.
inline bool failed_to_converge(const Record& record) {
  const Index* converged = std::get_if<Index>(record.summary.find("converged"));
  return record.status == Status::ok && converged != nullptr && *converged == 0;
}

}  // namespace dwarfbench
