#include "common/cli/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "common/base/console.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/results/columns.hpp"
#include "common/results/comparison.hpp"
#include "common/results/store.hpp"
#include "common/results/table.hpp"

namespace dwarfbench {
namespace {

using Comparisons = std::vector<Comparison>;

constexpr std::size_t screenful = 20;  // rows

double parse_threshold(const std::string& text) {
  const bool is_percent = text.ends_with('%');
  const char* end = text.data() + text.size() - (is_percent ? 1 : 0);
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value) || value < 0)
    throw InputError(
        cat("--threshold: '", text, "' is neither a percentage, as 5%, nor a fraction, as 0.05"));
  // Taken as a fraction, a 10 that was meant as 10% would pass every regression.
  if (!is_percent && value >= 1)
    throw InputError(cat("--threshold: '", text, "' is ambiguous: write ", text, "% or ", 100 * value, "%"));
  return is_percent ? value / 100 : value;
}

std::vector<Record> read_side(const std::string& path) {
  std::vector<Record> records = read_results({path});
  if (records.empty()) throw InputError(cat(path, ": there are no results to compare"));
  return records;
}

// A control character from a file would be obeyed by the terminal.
std::string plain(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return text;
}

const char* name_of(Change change) {
  switch (change) {
    case Change::slower: return "slower";
    case Change::faster: return "faster";
    case Change::unclear: return "within the noise";
    case Change::same: return "the same";
    case Change::broken: return "broken";
    case Change::mended: return "newly correct";
    case Change::still_failing: return "still failing";
    case Change::not_run: return "not run";
    case Change::only_before: return "only in OLD";
    default: return "only in NEW";
  }
}

bool is_regression(const Comparison& comparison) {
  return comparison.change == Change::slower || comparison.change == Change::broken;
}

// It had a time, and now has no row at all.
bool is_missing(const Comparison& comparison) {
  return comparison.change == Change::only_before &&
         std::ranges::count(comparison.match.before, Status::ok, &Record::status) > 0;
}

std::string heading_of(const Record& row) {
  std::string text = case_title(row);
  if (row.seed != 1) text += cat(" seed=", row.seed);
  if (row.ranks != 1) text += cat(" ranks=", row.ranks);
  text += cat(" threads=", row.threads);
  if (!row.scaling.empty()) text += cat(", ", row.scaling, " scaling");
  if (row.machine.cache_policy == "warm") text += ", warm caches";
  return plain(text);
}

std::string remark_of(const Comparison& comparison) {
  std::string text = comparison.change == Change::same ? "" : name_of(comparison.change);
  const Match& match = comparison.match;
  if (!match.near_miss.empty())
    text += cat(" (", match.after.empty() ? "NEW" : "OLD", " has it with ", match.near_miss, ")");
  if (const Record* fault = comparison.fault)
    text += cat(text.empty() ? "" : "; ", name_of(fault->status), ": ", fault->reason);
  return plain(text);
}

void add_row(Columns& table, const Comparison& comparison) {
  std::vector<std::string> cells = {plain(comparison.match.any().variant), plain(comparison.match.place)};
  if (const auto& times = comparison.times) {
    cells.insert(cells.end(), {human_seconds(times->before_s), human_seconds(times->after_s),
                               fmt::format("{:.2f}", times->after_s / times->before_s),
                               fmt::format("{:.2f}", times->noise)});
  }
  cells.resize(6);
  table.add(cells, is_regression(comparison) ? Colour::red : Colour::plain, remark_of(comparison));
}

// A table for each case. Rows that ran on neither side are only counted.
std::string tables_of(const Comparisons& comparisons) {
  std::vector<std::string> headings;
  std::map<std::string, Columns> tables;
  for (const Comparison& comparison : comparisons) {
    if (comparison.change == Change::not_run) continue;
    const auto [table, is_new] = tables.try_emplace(heading_of(comparison.match.any()), "llrrrr");
    if (is_new) {
      headings.push_back(table->first);
      table->second.add({"variant", "host", "old", "new", "new/old", "noise"}, Colour::dim);
    }
    add_row(table->second, comparison);
  }
  std::string text;
  for (const std::string& heading : headings)
    text += cat(coloured(heading, Colour::bold), "\n", tables.at(heading).text(), "\n");
  return text;
}

std::string totals_of(const Comparisons& comparisons) {
  std::map<Change, Index> counts;
  for (const Comparison& comparison : comparisons) ++counts[comparison.change];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [change, count] : counts) parts.push_back(cat(count, " ", name_of(change)));
  return cat("Rows: ", join(parts, ", "), ".\n");
}

void warn_of_conditions(const Comparisons& comparisons) {
  std::set<std::string> warnings;
  for (const Comparison& comparison : comparisons) {
    if (!comparison.times) continue;
    const std::string before = hardware_of(*comparison.match.before.front());
    const std::string after = hardware_of(comparison.match.any());
    if (before != after) warnings.insert(plain(cat("OLD ran on ", before, ", and NEW on ", after)));
    if (comparison.times->busy && comparison.change == Change::unclear) {
      warnings.insert(
          "the CPU had other work, or changed its speed between the runs, so only a large change of a CPU "
          "row "
          "can be seen");
    }
  }
  for (const std::string& warning : warnings) warn(warning);
}

}  // namespace

int compare_command(const CompareOptions& options) {
  const double threshold = parse_threshold(options.threshold);
  const std::vector<Record> before = read_side(options.before);
  const std::vector<Record> after = read_side(options.after);
  const Comparisons comparisons = compare_results(before, after, threshold);
  Comparisons regressed = comparisons;
  std::erase_if(regressed, [&](const Comparison& comparison) {
    return !is_regression(comparison) && !(options.require_all && is_missing(comparison));
  });
  const Index regressions = std::ssize(regressed);

  print(tables_of(comparisons));
  if (regressions > 0 && comparisons.size() > screenful)
    print(cat(coloured("The regressions again:", Colour::bold), "\n\n", tables_of(regressed)));
  print(totals_of(comparisons));
  warn_of_conditions(comparisons);

  const auto is_timed = [](const Comparison& comparison) { return comparison.times.has_value(); };
  if (regressions == 0 && std::ranges::none_of(comparisons, is_timed)) {
    throw InputError(cat(options.before, " and ", options.after,
                         " have no correct row in common. Rows match by case, input digest, variant, ranks, "
                         "threads, scaling and cache policy"));
  }
  print(cat(regressions == 0 ? "No" : cat(regressions), regressions > 1 ? " regressions" : " regression",
            ", at a threshold of ", 100 * threshold, "%.\n"));
  return regressions > 0 ? 1 : 0;
}

}  // namespace dwarfbench
