#include "common/results/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/base/text.hpp"
#include "common/results/columns.hpp"
#include "common/results/energy_table.hpp"
#include "common/results/speedup.hpp"

namespace dwarfbench {
namespace {

std::string threads_text(Index count) { return cat(count, count == 1 ? " thread" : " threads"); }

std::string workers_text(const Record& row) {
  return cat(row.ranks > 1 ? cat(row.ranks, " ranks of ") : "", threads_text(row.threads));
}

// Ranks wait for each other, so a lack of balance shows in their compute times and not in their totals.
std::string split_line(const Record& row) {
  if (!row.time || !row.time->by_rank || row.time->by_rank->compute_s.empty()) return "";
  const auto [least, most] = std::ranges::minmax(row.time->by_rank->compute_s);
  std::string line = cat("  ", row.variant, ": ");
  if (row.time->latency_s) {
    line += cat("latency ", human_seconds(*row.time->latency_s));
  } else {
    line += cat("compute ", human_seconds(row.time->compute_s.value_or(0)), ", communication ",
                human_seconds(row.time->communication_s.value_or(0)));
    if (row.ranks > 1)
      line += cat("; the ranks compute for ", human_seconds(least), " to ", human_seconds(most));
  }
  if (!row.gpu_buffers.empty()) line += cat("; GPU buffers are ", row.gpu_buffers);
  return line + ".\n";
}

std::string rate_text(const Record* row) {
  return row != nullptr && row->rate ? cat(figure(row->rate->value), " ", row->rate->unit) : "";
}

std::string limit_text(const Record* row) {
  if (row == nullptr || !row->limit) return "";
  return fmt::format("{:.0f}% {:<7}", 100 * row->limit->fraction, row->limit->bound);
}

std::optional<Speedup> speedup_between(const Record* baseline, const Record* row) {
  return baseline == nullptr || row == nullptr ? std::nullopt : speedup_over(*baseline, *row);
}

// A fixed size stands for its parameters, which the case's own table has shown.
std::string short_title(const Record& row) {
  return row.size == "custom" ? case_title(row) : cat(row.workload, " ", row.precision, " ", row.size);
}

// Remarks under a table, each given once and referred to by its number.
class Footnotes {
 public:
  std::string marks(const std::vector<std::string>& remarks) {
    std::string text;
    for (const std::string& remark : remarks) {
      const auto place = std::ranges::find(remarks_, remark) - remarks_.begin();
      if (place == std::ssize(remarks_)) remarks_.push_back(remark);
      text += cat("[", place + 1, "]");
    }
    return text;
  }

  std::string text() const {
    std::string text;
    for (std::size_t i = 0; i < remarks_.size(); ++i) text += cat("  [", i + 1, "] ", remarks_[i], "\n");
    return text;
  }

 private:
  std::vector<std::string> remarks_;
};

std::vector<std::string> handicap_remarks(const Record* row) {
  std::vector<std::string> remarks;
  if (row == nullptr) return remarks;
  for (const std::string& handicap : row->handicaps)
    remarks.push_back("the CPU side is handicapped: " + handicap);
  return remarks;
}

std::string row_marks(const Record& row, Footnotes& footnotes) {
  const std::string noise = row.time && row.time->noisy ? "noisy " : "";
  const std::string notes = footnotes.marks(row.notes);
  return (failed_to_converge(row) ? "not converged " : "") + noise + notes +
         footnotes.marks(handicap_remarks(&row));
}

std::vector<std::string> timed_cells(const Record& row, const Times& time, const Record* baseline) {
  const std::optional<double> iteration_s = iteration_seconds(row);
  std::vector<std::string> cells = {row.variant,
                                    human_seconds(time.run_s),
                                    iteration_s ? cat(row.summary.integer("iterations")) : "",
                                    iteration_s ? human_seconds(*iteration_s) : "",
                                    rate_text(&row),
                                    limit_text(&row)};
  if (const auto speedup = speedup_between(baseline, &row)) {
    cells.push_back(figure(speedup->resident));
    const bool has_interval = &row != baseline && speedup->interval.low < speedup->interval.high;
    cells.push_back(has_interval ? cat(figure(speedup->interval.low), "-", figure(speedup->interval.high))
                                 : "");
    if (row.backend != "cpu") {
      cells.push_back(figure(speedup->with_transfers));
      cells.push_back(speedup->payback_runs ? fmt::format("{:.0f}", *speedup->payback_runs) : "never");
    }
  }
  cells.resize(10);
  return cells;
}

}  // namespace

std::string figure(double value) {
  return value >= 999.5 ? fmt::format("{:.0f}", value) : significant(value, 3);
}

std::string machine_lines(const Machine& machine, Index threads) {
  std::string text = cat("CPU: ", machine.cpu.model, ", ", threads_text(threads), " on ", machine.cpu.cores,
                         " cores, ", machine.cpu.isa, "\n");
  if (machine.gpu) text += cat("GPU: ", machine.gpu->name, ", driver ", machine.driver, "\n");
  if (!machine.no_gpu.empty()) text += cat("GPU variants are skipped: ", machine.no_gpu, "\n");
  return text;
}

std::string ranks_line(const std::string& scaling, std::span<const RankPlacement> ranks) {
  std::set<std::string> hosts;
  std::set<std::string> gpus;
  for (const RankPlacement& rank : ranks) {
    hosts.insert(rank.host);
    if (!rank.gpu.empty()) gpus.insert(rank.gpu);
  }
  const auto count = [](std::size_t n, const char* noun) { return cat(n, " ", noun, n == 1 ? "" : "s"); };
  return cat("MPI: ", scaling, " scaling, ", count(ranks.size(), "rank"), " on ", count(hosts.size(), "host"),
             gpus.empty() ? "" : " with " + count(gpus.size(), "GPU"), "\n");
}

std::string case_title(const Record& record) {
  std::vector<std::string> parts = {record.workload, record.precision, record.input.name,
                                    record.params.to_string()};
  std::erase(parts, "");
  return join(parts, " ");
}

std::string case_table(std::span<const Record> rows) {
  const Record* baseline = fastest(rows, "cpu");
  const auto timed = std::ranges::find(rows, Status::ok, &Record::status);
  const Record& described = timed == rows.end() ? rows.front() : *timed;

  Columns table("lrrrrrrrrr");
  Footnotes footnotes;
  if (timed != rows.end()) {
    table.add({"variant", "time", "iterations", "an iteration", "rate", "of limit   ", "speedup", "interval",
               "with transfers", "runs to pay back"},
              Colour::dim);
  }
  for (const Record& row : rows) {
    if (row.status == Status::ok && row.time) {
      table.add(timed_cells(row, *row.time, baseline), Colour::plain, row_marks(row, footnotes));
    } else if (row.reason != row.machine.no_gpu) {
      table.add({row.variant}, is_failure(row.status) ? Colour::red : Colour::dim,
                cat(name_of(row.status), ": ", row.reason));
    }
  }

  std::string text = coloured(case_title(described), Colour::bold) + "\n" + table.text(timed != rows.end());
  for (const Record& row : rows) text += split_line(row);
  if (baseline != nullptr)
    text += cat("  Speedups are over ", baseline->variant, " on ", workers_text(*baseline), ".\n");
  return text + footnotes.text() + energy_table(rows);
}

std::string summary_table(const std::vector<std::vector<Record>>& cases) {
  Columns table("llrlrrrrrl");
  Footnotes footnotes;
  table.add({"case", "best CPU", "rate", "best rung", "rate", "of limit   ", "speedup", "with transfers",
             "x library", ""},
            Colour::dim);
  for (const std::vector<Record>& rows : cases) {
    const Record* cpu = fastest(rows, "cpu");
    const Record* rung = fastest(rows, "cuda", rows.front().scaling.empty() ? "rung" : "distributed");
    const Record* library = fastest(rows, "cuda", "library");
    const auto over_cpu = speedup_between(cpu, rung);
    const auto over_library = speedup_between(library, rung);
    const auto failures = std::ranges::count_if(rows, is_failure, &Record::status);
    const auto unconverged = std::ranges::count_if(rows, failed_to_converge);
    std::vector<std::string> faults = {failures > 0 ? cat(failures, " failed") : "",
                                       unconverged > 0 ? cat(unconverged, " did not converge") : ""};
    std::erase(faults, "");
    table.add({short_title(cpu != nullptr ? *cpu : rows.back()), cpu != nullptr ? cpu->variant : "",
               rate_text(cpu), rung != nullptr ? rung->variant : "", rate_text(rung), limit_text(rung),
               over_cpu ? figure(over_cpu->resident) : "", over_cpu ? figure(over_cpu->with_transfers) : "",
               over_library ? fmt::format("{:.2f}", over_library->resident) : "", join(faults, ", ")},
              failures > 0 ? Colour::red : Colour::plain, footnotes.marks(handicap_remarks(cpu)));
  }
  return coloured("Summary", Colour::bold) + "\n" + table.text() + footnotes.text();
}

}  // namespace dwarfbench
