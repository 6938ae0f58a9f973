// The CPUs and cards that some results came from, and the times that each is set against in a node check.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/results/record.hpp"

namespace dwarfbench::nodes {

using Rows = std::vector<const Record*>;

// A host's CPU, or one GPU.
struct Part {
  std::string host;
  std::string hardware;
  std::string uuid;                   // empty for a CPU
  std::map<std::string, Rows> tests;  // a test is one variant on one case; it has a row for each run
  std::set<Index> sharing_ranks;      // that used this card at the same time
};

struct Yardstick {
  std::vector<double> peers;
  std::vector<double> baseline;
};

// Of a test on one kind of hardware.
struct Reference {
  const Record* row = nullptr;  // that names it
  Yardstick run;
  Yardstick transfer;
};
using References = std::map<std::string, Reference>;

// The median over the correct runs.
std::optional<double> time_of(const Rows& rows, double Times::* phase = &Times::run_s);

// A distributed row says nothing of any one part, and a GPU row without a card belongs to none.
std::vector<Part> parts_of(std::span<const Record> records);

// By hardware. The baseline adds no tests, since it may have run more.
std::map<std::string, References> references_of(const std::vector<Part>& parts,
                                                const std::vector<Part>& baseline);

// Among peers it is the time that the fastest quarter reach. The median would hide a fault that half of them
// have, and the best of a thousand is luck.
std::optional<double> reference_time(const Yardstick& yardstick);

}  // namespace dwarfbench::nodes
