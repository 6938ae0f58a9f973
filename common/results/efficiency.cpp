#include "common/results/efficiency.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "common/base/text.hpp"
#include "common/results/columns.hpp"
#include "common/results/matching.hpp"
#include "common/results/table.hpp"

namespace dwarfbench {
namespace {

using Rows = std::vector<const Record*>;

bool is_weak(const Record& row) { return row.scaling == "weak"; }

// Threads do none of a GPU variant's work.
Index workers_of(const Record& row) { return row.ranks * (row.backend == "cpu" ? row.threads : 1); }

// Weak scaling grows the work only roughly with the ranks, so there the times alone cannot be compared. A
// measurement of the network divides no work, and has no speedup.
double speed_of(const Record& row) {
  if (row.status != Status::ok || !row.time || row.time->latency_s) return 0;
  if (is_weak(row)) return row.rate ? row.rate->value : 0;
  return row.time->run_s > 0 ? 1 / row.time->run_s : 0;
}

const Record* representative(Rows runs) {
  const auto failed = std::ranges::find_if(runs, is_failure, &Record::status);
  if (failed != runs.end()) return *failed;
  std::ranges::sort(runs, {}, [](const Record* row) { return speed_of(*row); });
  const auto timed = std::ranges::find(runs, Status::ok, &Record::status);
  return timed == runs.end() ? runs.front() : *(timed + (runs.end() - timed) / 2);
}

std::string seconds_text(const std::optional<double>& seconds) {
  return seconds ? human_seconds(*seconds) : "";
}

// The count of hosts, and whether ranks had to share a card.
std::pair<std::size_t, bool> spread_of(const Record& row) {
  std::set<std::string> hosts;
  std::set<std::string> cards;
  bool shared = false;
  for (const RankPlacement& rank : row.placement) {
    hosts.insert(rank.host);
    if (row.backend != "cpu" && !rank.gpu.empty() && !cards.insert(rank.gpu).second) shared = true;
  }
  return {std::max<std::size_t>(hosts.size(), 1), shared};
}

void add_point(Columns& table, const ScalingPoint& point) {
  const Record& row = *point.row;
  const auto [hosts, shared] = spread_of(row);
  std::vector<std::string> cells = {to_text(row.ranks), to_text(row.threads), to_text(hosts)};
  if (row.status != Status::ok || !row.time) {
    table.add(cells, is_failure(row.status) ? Colour::red : Colour::dim,
              cat(name_of(row.status), ": ", row.reason));
    return;
  }
  cells.insert(cells.end(), {human_seconds(row.time->run_s), seconds_text(row.time->compute_s),
                             seconds_text(row.time->communication_s),
                             row.rate ? cat(figure(row.rate->value), " ", row.rate->unit) : "",
                             point.speedup ? figure(*point.speedup) : "",
                             point.efficiency ? percent(*point.efficiency) : ""});
  std::vector<std::string> remarks = {row.time->noisy ? "noisy" : "", shared ? "ranks share a GPU" : ""};
  if (row.time->latency_s) remarks.push_back("latency " + human_seconds(*row.time->latency_s));
  if (const auto seconds = iteration_seconds(row))
    remarks.push_back(human_seconds(*seconds) + " an iteration");
  if (failed_to_converge(row)) remarks.emplace_back("not converged");
  std::erase(remarks, "");
  table.add(cells, Colour::plain, join(remarks, ", "));
}

}  // namespace

std::vector<ScalingSeries> scaling_series(std::span<const Record> records) {
  using Counts = std::tuple<Index, Index, Index>;  // workers, ranks, threads
  std::map<std::vector<std::string>, std::map<Counts, Rows>> found;
  for (const Record& row : records) {
    const std::string& problem = row.series_id.empty() ? row.case_id : row.series_id;
    found[{is_weak(row) ? "weak" : "strong", row.workload, problem, row.variant, hardware_of(row),
           row.machine.cache_policy}][{workers_of(row), row.ranks, row.threads}]
        .push_back(&row);
  }

  std::vector<ScalingSeries> all;
  for (const auto& [key, points] : found) {
    ScalingSeries& series = all.emplace_back();
    const Record* base = nullptr;
    for (const auto& [counts, runs] : points) {
      const Record& row = *representative(runs);
      ScalingPoint& point = series.emplace_back(ScalingPoint{&row});
      if (!(speed_of(row) > 0)) continue;
      if (base == nullptr) base = &row;
      const double speedup = speed_of(row) / speed_of(*base);
      point.speedup = speedup;
      point.efficiency =
          speedup * static_cast<double>(workers_of(*base)) / static_cast<double>(workers_of(row));
    }
  }
  return all;
}

std::string scaling_table(const ScalingSeries& series) {
  Columns table("rrrrrrrrr");
  table.add(
      {"ranks", "threads", "hosts", "time", "compute", "communication", "rate", "speedup", "efficiency"},
      Colour::dim);
  for (const ScalingPoint& point : series) add_point(table, point);
  const Record& first = *series.front().row;
  const std::string title =
      cat(first.variant, ", ", is_weak(first) ? "weak scaling from " : "strong scaling of ",
          case_title(first), ", on ", hardware_of(first));
  return coloured(title, Colour::bold) + "\n" + table.text();
}

}  // namespace dwarfbench
