#include "common/results/parts.hpp"

#include <algorithm>
#include <array>

#include "common/base/text.hpp"
#include "common/measure/statistics.hpp"

namespace dwarfbench::nodes {
namespace {

// The ranks of one launch have the same job and command line.
std::set<Index> ranks_sharing(const Part& card) {
  std::map<std::string, std::set<Index>> launches;
  for (const auto& [test, rows] : card.tests) {
    for (const Record* row : rows) {
      if (!row->placement.empty())
        launches[row->machine.job_id + row->machine.command].insert(row->placement.front().rank);
    }
  }
  for (const auto& [launch, ranks] : launches) {
    if (ranks.size() > 1) return ranks;
  }
  return {};
}

}  // namespace

std::optional<double> time_of(const Rows& rows, double Times::* phase) {
  std::vector<double> times;
  for (const Record* row : rows) {
    if (row->status == Status::ok && row->time) times.push_back((*row->time).*phase);
  }
  return times.empty() ? std::nullopt : std::optional(median(times));
}

std::vector<Part> parts_of(std::span<const Record> records) {
  std::map<std::array<std::string, 3>, Part> found;
  for (const Record& row : records) {
    const Machine& machine = row.machine;
    if (row.role == "distributed") continue;
    std::string uuid;
    std::string hardware =
        cat(machine.cpu.model, ", ", row.threads, row.threads == 1 ? " thread" : " threads");
    if (row.backend != "cpu") {
      if (!machine.gpu) continue;
      uuid = machine.gpu->uuid.empty() ? "unknown" : machine.gpu->uuid;
      hardware = machine.gpu->name;
    }
    Part& part =
        found.try_emplace({machine.host, uuid, hardware}, Part{machine.host, hardware, uuid}).first->second;
    part.tests[cat(row.case_id, " ", row.variant, " ", machine.cache_policy, row.tuned ? " tuned" : "")]
        .push_back(&row);
  }
  std::vector<Part> parts;
  for (auto& [key, part] : found) {
    if (!part.uuid.empty()) part.sharing_ranks = ranks_sharing(part);
    parts.push_back(std::move(part));
  }
  return parts;
}

std::map<std::string, References> references_of(const std::vector<Part>& parts,
                                                const std::vector<Part>& baseline) {
  std::map<std::string, References> all;
  for (const Part& part : parts) {
    for (const auto& [test, rows] : part.tests) {
      Reference& reference = all[part.hardware][test];
      reference.row = rows.front();
      if (!time_of(rows) || !part.sharing_ranks.empty()) continue;
      reference.run.peers.push_back(time_of(rows).value_or(0));
      reference.transfer.peers.push_back(time_of(rows, &Times::transfer_s).value_or(0));
    }
  }
  for (const Part& part : baseline) {
    for (const auto& [test, rows] : part.tests) {
      if (!time_of(rows) || !part.sharing_ranks.empty() || !all[part.hardware].contains(test)) continue;
      Reference& reference = all[part.hardware][test];
      reference.run.baseline.push_back(time_of(rows).value_or(0));
      reference.transfer.baseline.push_back(time_of(rows, &Times::transfer_s).value_or(0));
    }
  }
  for (auto& [hardware, references] : all) {
    for (auto& [test, reference] : references) {
      std::ranges::sort(reference.run.peers);
      std::ranges::sort(reference.transfer.peers);
    }
  }
  return all;
}

std::optional<double> reference_time(const Yardstick& yardstick) {
  std::vector<double> times;
  const std::vector<double>& peers = yardstick.peers;
  if (peers.size() > 1) times.push_back(peers[(peers.size() - 1) / 4]);
  if (!yardstick.baseline.empty()) times.push_back(median(yardstick.baseline));
  return times.empty() ? std::nullopt : std::optional(std::ranges::min(times));
}

}  // namespace dwarfbench::nodes
