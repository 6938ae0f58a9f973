// Checks and times a worker from outside. The judge holds the clock and the check, and no student's code.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/workload/registry.hpp"

namespace dwarfbench::classroom {

struct Hearing {
  const Workload* workload = nullptr;
  std::string precision;
  std::vector<std::string> command;  // that starts a worker
  double patience_s = 60;            // for each of its answers
  std::uint64_t case_seed = 1;       // for the shape, and the first operands
  std::uint64_t values_seed = 1;     // for those of every later run
  bool same_values = false;          // upload a single set of operands again, for a worker that is trusted
};

struct Ruling {
  std::string status;  // pass, wrong, failed or timeout
  std::string reason;
  std::vector<double> seconds;  // of each run that was right
  double items = 0;
};

// Starts a worker, and has it run one case up to `runs` times, each on operands of its own. There are
// fewer runs where the case has no more operands. Throws only for faults that are not the worker's.
Ruling judge_case(const Hearing& hearing, const std::string& settings, int runs);

}  // namespace dwarfbench::classroom
