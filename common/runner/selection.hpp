// What a command line chooses: workloads, variants, precisions and settings. A mistake throws InputError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/workload/registry.hpp"

namespace dwarfbench {

struct Selection {
  std::vector<std::string> names;  // dwarfs and workloads; none means all
  std::string size;
  std::vector<std::string> settings;  // KEY=VALUE[,VALUE...]
  std::vector<std::string> inputs;
  std::string format;
  std::vector<std::string> precisions;
  std::optional<Index> seed;
  std::vector<std::string> variants;  // globs
  std::string backend;
  std::string scaling;  // "strong" or "weak" chooses the distributed variants
  int grow = 0;         // how many times weak scaling grows a case; 0: by the count of ranks
  const Group* group = &one_process;
};

std::vector<const Workload*> select_workloads(const std::vector<std::string>& names);

// False where --backend or --variant rules every GPU variant out.
bool may_use_gpu(const Selection& selection);

// Refuses names that none of these workloads knows, and options that do not go together.
void check_selection(const Selection& selection, const std::vector<const Workload*>& workloads);

// Without --scaling, a distributed variant runs on one rank, and only where it is asked for by name.
std::vector<const VariantEntry*> select_variants(const Selection& selection, const Workload& workload);

std::vector<std::string> select_precisions(const Selection& selection, const Workload& workload);

// The product of the sweeps that this workload has parameters for.
std::vector<Values> select_settings(const Selection& selection, const Workload& workload);

}  // namespace dwarfbench
