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
};

struct Ruling {
  std::string status;  // pass, wrong, failed or timeout
  std::string reason;
  std::vector<double> seconds;  // of each run that was right
  double items = 0;
};

// Starts a worker, and has it run one case up to `runs` times, never twice on the same operands. There are
// fewer runs where the case has no more operands. Throws only for faults that are not the worker's.
Ruling judge_case(const Hearing& hearing, const std::string& settings, int runs);

// For a worker that is the suite's own program: it times each of these variants in turn. Making operands is
// most of a hearing, so all runs share them, and only each variant's last is checked. A failure ends the
// list.
std::vector<Ruling> judge_rungs(const Hearing& hearing, const std::string& settings, int runs,
                                const std::vector<std::string>& rungs);

}  // namespace dwarfbench::classroom
