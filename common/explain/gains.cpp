#include "common/explain/gains.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "common/base/text.hpp"
#include "common/results/speedup.hpp"
#include "common/results/table.hpp"

namespace dwarfbench {
namespace {

using Rows = std::map<std::string, const Record*>;  // by variant

std::string device_name(const Record& row) {
  return row.backend != "cpu" && row.machine.gpu ? row.machine.gpu->name : row.machine.cpu.model;
}

Ladder ladder_of(const Workload& workload, const Rows& rows) {
  Ladder ladder;
  const Record* before = nullptr;
  for (const VariantEntry* rung : rungs_of(workload)) {
    const auto found = rows.find(rung->info.name);
    if (found == rows.end()) continue;
    const Record* row = found->second;
    const auto speedup = before != nullptr ? speedup_over(*before, *row) : std::nullopt;
    ladder.push_back(speedup ? Step{row, before, speedup->resident,
                                    speedup->interval.low < 1 && speedup->interval.high > 1}
                             : Step{row});
    if (row->status == Status::ok) before = row;
  }
  return ladder;
}

bool is_tuned(const Step& step) { return step.row->tuned; }

}  // namespace

std::vector<const VariantEntry*> rungs_of(const Workload& workload) {
  std::vector<const VariantEntry*> rungs = workload.variants();
  std::erase_if(rungs, [](const VariantEntry* variant) { return variant->role != Role::rung; });
  return rungs;
}

std::vector<Ladder> measured_ladders(const Workload& workload, std::span<const Record> records) {
  // `run --tuned --resume` adds tuned rows to a run, so a run has its plain rows, and those with the tuned on
  // top.
  std::map<std::tuple<std::string, std::string, std::string, std::string>, std::pair<Rows, Rows>> runs;
  for (const Record& row : records) {
    if (row.workload != workload.name || row.role != "rung") continue;
    if (row.backend != "cpu" && !row.machine.gpu) continue;  // skipped for want of a GPU
    auto& [plain, tuned] = runs[{row.case_id, row.run_id, row.machine.host, device_name(row)}];
    (row.tuned ? tuned : plain)[row.variant] = &row;
  }

  // A run of more rungs says more than a later one of a few.
  const auto rank = [](const Ladder& ladder) {
    return std::tuple(ladder.size(), ladder.front().row->machine.time, ladder.front().row);
  };
  std::map<std::tuple<std::string, std::string, bool>, Ladder> chosen;
  for (auto& [key, rows] : runs) {
    auto& [plain, tuned] = rows;
    if (!tuned.empty()) tuned.insert(plain.begin(), plain.end());
    for (const Ladder& ladder : {ladder_of(workload, plain), ladder_of(workload, tuned)}) {
      if (ladder.empty()) continue;
      Ladder& held = chosen[{std::get<0>(key), std::get<3>(key), std::ranges::any_of(ladder, is_tuned)}];
      if (held.empty() || rank(held) < rank(ladder)) held = ladder;
    }
  }

  std::vector<Ladder> ladders;
  ladders.reserve(chosen.size());
  for (auto& [key, ladder] : chosen) ladders.push_back(std::move(ladder));
  std::ranges::stable_sort(ladders, {}, [](const Ladder& ladder) { return ladder.front().row; });
  return ladders;
}

std::string gain_text(const Step& step) {
  if (step.before == nullptr) return "";
  return cat(figure(step.gain), "x over ", step.before->variant, step.within_noise ? " (within noise)" : "");
}

std::string ladder_title(const Ladder& ladder) {
  const Record& row = *ladder.front().row;
  return cat(case_title(row), " on ", device_name(row),
             std::ranges::any_of(ladder, is_tuned) ? ", tuned" : "");
}

std::string recorded_gain(const VariantEntry& rung, std::span<const Record> records) {
  const Workload& workload = find_workload(rung.workload);
  const auto rungs = rungs_of(workload);
  if (rungs.front() == &rung) return "the first rung";
  for (const std::string& precision : workload.precision_names()) {
    const auto first = std::ranges::find_if(
        rungs, [&](const VariantEntry* one) { return factory_for(*one, precision) != nullptr; });
    if (first != rungs.end() && *first == &rung) return "the first rung in " + precision;
  }
  std::string text = "not recorded";
  double most_items = -1;
  for (const Ladder& ladder : measured_ladders(workload, records)) {
    if (std::ranges::any_of(ladder, is_tuned)) continue;
    for (const Step& step : ladder) {
      const double items = step.row->work.value_or(Work{}).items;
      if (step.row->variant != rung.info.name || step.before == nullptr || items <= most_items) continue;
      most_items = items;
      text = cat(gain_text(step), ": ", ladder_title(ladder));
    }
  }
  return text;
}

}  // namespace dwarfbench
