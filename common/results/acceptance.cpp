#include "common/results/acceptance.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/results/columns.hpp"
#include "common/results/parts.hpp"

namespace dwarfbench {
namespace {

using nodes::Part;
using nodes::References;

// A name matches itself, with or without a domain.
bool same_host(const std::string& a, const std::string& b) {
  const std::string x = lower_case(a) + ".";
  const std::string y = lower_case(b) + ".";
  return x.starts_with(y) || y.starts_with(x);
}

std::string title_of(const Record& row) { return cat(row.workload, " ", row.precision, " ", row.variant); }

// A single transfer is noisy, so all of a card's are judged together, and only for a link that has fallen
// back by a generation or to half its lanes.
std::string slow_link(const Part& card, const References& references) {
  double own_s = 0;
  double reference_s = 0;
  for (const auto& [test, rows] : card.tests) {
    const auto own = nodes::time_of(rows, &Times::transfer_s);
    const auto reference = reference_time(references.at(test).transfer);
    if (own && reference) own_s += *own, reference_s += *reference;
  }
  if (reference_s < 0.1 || reference_s >= 0.55 * own_s) return "";
  return cat("transfers have ", percent(reference_s / own_s), " of the reference's speed");
}

std::string first_of(const std::vector<std::string>& faults) {
  return faults.front() + (faults.size() > 1 ? cat(" (and ", faults.size() - 1, " more)") : "");
}

std::vector<std::string> failures_of(const Part& part) {
  std::vector<std::string> failures;
  for (const auto& [test, rows] : part.tests) {
    for (const Record* row : rows) {
      if (is_failure(row->status))
        failures.push_back(cat(title_of(*row), ": ", name_of(row->status), ": ", row->reason));
    }
  }
  return failures;
}

// A skip is excused where no like part could run that variant, and this part ran another on the same case.
std::vector<std::string> gaps_of(const Part& part, const References& references) {
  std::set<std::string> cases_run;
  for (const auto& [test, rows] : part.tests) {
    if (nodes::time_of(rows)) cases_run.insert(rows.front()->case_id);
  }
  std::vector<std::string> gaps;
  for (const auto& [test, reference] : references) {
    const auto found = part.tests.find(test);
    if (found == part.tests.end()) {
      gaps.push_back(title_of(*reference.row) + ": no result");
    } else if (!nodes::time_of(found->second)) {
      const Record& row = *found->second.front();
      const bool others_ran = !reference.run.peers.empty() || !reference.run.baseline.empty();
      if (others_ran || !cases_run.contains(row.case_id))
        gaps.push_back(cat(title_of(row), ": skipped: ", row.reason));
    }
  }
  return gaps;
}

void judge_speed(const Part& part, const References& references, double tolerance_percent,
                 PartVerdict& verdict) {
  std::multimap<double, const Record*> speeds;
  for (const auto& [test, rows] : part.tests) {
    const auto own = nodes::time_of(rows);
    const auto reference = reference_time(references.at(test).run);
    if (own && reference) speeds.emplace(*own > 0 ? *reference / *own : 1, rows.front());
  }
  if (speeds.empty()) {
    verdict.health = Health::correct;
    verdict.remark = "no like part or baseline ran the same cases";
    return;
  }
  std::vector<std::string> slow;
  for (const auto& [speed, row] : speeds) {
    const bool noisy = row->time && row->time->noisy;
    if (speed < 1 - tolerance_percent / 100) slow.push_back(title_of(*row) + (noisy ? ", noisy" : ""));
  }
  if (const std::string link = slow_link(part, references); !link.empty()) slow.push_back(link);
  verdict.speed = speeds.begin()->first;
  verdict.health = slow.empty() ? Health::ok : Health::slow;
  if (!slow.empty()) verdict.remark = first_of(slow);
}

std::string sharing_text(const Part& card) {
  std::vector<std::string> ranks;
  ranks.reserve(card.sharing_ranks.size());
  for (const Index rank : card.sharing_ranks) ranks.push_back(to_text(rank));
  return cat("ranks ", join(ranks, ", "), " landed on one card");
}

std::string label_of(const Part& part) {
  const std::optional<GpuDescription>& gpu = part.tests.begin()->second.front()->machine.gpu;
  return part.uuid.empty() || !gpu ? "CPU" : cat("GPU ", gpu->device);
}

PartVerdict judge_part(const Part& part, const References& references, double tolerance_percent) {
  PartVerdict verdict{.part = label_of(part), .hardware = part.hardware, .uuid = part.uuid};
  if (const auto failures = failures_of(part); !failures.empty()) {
    verdict.health = Health::wrong;
    verdict.remark = first_of(failures);
  } else if (const auto gaps = gaps_of(part, references); !gaps.empty()) {
    verdict.health = Health::missing;
    verdict.remark = first_of(gaps);
  } else if (!part.sharing_ranks.empty()) {
    verdict.health = Health::correct;
    verdict.remark = sharing_text(part);
  } else {
    judge_speed(part, references, tolerance_percent, verdict);
  }
  return verdict;
}

// A CPU that has lost cores has no like part, and would pass unjudged.
void judge_cpu_count(const Part& part, const std::map<std::string, Index>& most_cpus, PartVerdict& verdict) {
  const CpuDescription& cpu = part.tests.begin()->second.front()->machine.cpu;
  if (!part.uuid.empty() || !verdict.passed() || cpu.cpus >= most_cpus.at(cpu.model)) return;
  verdict.health = Health::missing;
  verdict.remark =
      cat("it ran on ", cpu.cpus, " CPUs, and another of its model on ", most_cpus.at(cpu.model));
}

void require_common_case(std::span<const Record> records, std::span<const Record> baseline) {
  std::set<std::string> cases;
  for (const Record& row : baseline) cases.insert(row.case_id);
  const auto is_known = [&](const Record& row) { return cases.contains(row.case_id); };
  if (!baseline.empty() && !records.empty() && std::ranges::none_of(records, is_known))
    throw InputError("the baseline has none of these cases: it must be of the same size and settings");
}

// What is known of why a host has too few cards.
std::string why_too_few(const std::string& host, const std::vector<Part>& parts,
                        std::span<const Record> records) {
  std::set<std::string> causes;
  for (const Part& part : parts) {
    if (!part.sharing_ranks.empty() && same_host(part.host, host)) causes.insert(sharing_text(part));
  }
  for (const Record& row : records) {
    if (!row.machine.no_gpu.empty() && same_host(row.machine.host, host)) causes.insert(row.machine.no_gpu);
  }
  return causes.empty() ? "" : ": " + join({causes.begin(), causes.end()}, "; ");
}

}  // namespace

std::vector<PartVerdict> judge_nodes(std::span<const Record> records, const Expectation& expected,
                                     std::span<const Record> baseline) {
  require_common_case(records, baseline);
  std::map<std::string, Index> most_cpus;
  for (const auto& rows : {records, baseline}) {
    for (const Record& row : rows) {
      Index& most = most_cpus[row.machine.cpu.model];
      if (row.backend == "cpu") most = std::max(most, row.machine.cpu.cpus);
    }
  }
  const std::vector<Part> parts = nodes::parts_of(records);
  const auto references = nodes::references_of(parts, nodes::parts_of(baseline));
  std::vector<PartVerdict> verdicts;
  for (const std::string& host : expected.hosts) {
    std::vector<PartVerdict> own;
    std::set<std::string> names;
    Index cards = 0;
    for (const Part& part : parts) {
      if (!same_host(part.host, host)) continue;
      own.push_back(judge_part(part, references.at(part.hardware), expected.tolerance_percent));
      judge_cpu_count(part, most_cpus, own.back());
      names.insert(part.host);
      cards += part.uuid.empty() ? 0 : 1;
    }
    if (names.size() > 1)
      throw InputError(
          cat("the host '", host, "' could be any of ", join({names.begin(), names.end()}, ", ")));
    if (std::ssize(own) == cards) own.push_back({.part = "CPU", .remark = "no results"});
    std::ranges::stable_sort(own, {}, &PartVerdict::part);
    for (Index lacking = cards; lacking < expected.gpus; ++lacking) {
      own.push_back(
          {.part = "GPU",
           .remark = cat("found ", cards, " of ", expected.gpus, why_too_few(host, parts, records))});
    }
    if (const auto why = expected.unfinished.find(host); why != expected.unfinished.end())
      own.push_back({.part = "job", .remark = why->second});
    for (PartVerdict& verdict : own) {
      verdict.host = host;
      verdicts.push_back(std::move(verdict));
    }
  }
  return verdicts;
}

const char* name_of(Health health) {
  constexpr std::array names{"ok", "correct", "slow", "missing", "wrong"};
  return names.at(static_cast<std::size_t>(health));
}

std::string verdict_table(const std::vector<PartVerdict>& verdicts) {
  Columns table("lllrll");
  table.add({"host", "part", "verdict", "speed", "hardware", "uuid"}, Colour::dim);
  std::set<std::string> hosts;
  std::set<std::string> failed;
  for (const PartVerdict& verdict : verdicts) {
    table.add({verdict.host, verdict.part, name_of(verdict.health),
               verdict.speed ? percent(*verdict.speed) : "", verdict.hardware, verdict.uuid},
              verdict.passed() ? Colour::plain : Colour::red, verdict.remark);
    hosts.insert(verdict.host);
    if (!verdict.passed()) failed.insert(verdict.host);
  }
  std::string text = table.text() + "\n";
  if (const auto count = std::ranges::count(verdicts, Health::correct, &PartVerdict::health); count > 0)
    text += cat("Speed was not judged for ", count, count == 1 ? " part" : " parts", ", marked 'correct'.\n");
  if (failed.empty()) return text + cat("PASSED: ", hosts.size(), " of ", hosts.size(), " hosts\n");
  return text + cat("FAILED: ", failed.size(), " of ", hosts.size(),
                    " hosts: ", join({failed.begin(), failed.end()}, ","), "\n");
}

}  // namespace dwarfbench
