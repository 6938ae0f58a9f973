// Edge lists, as SNAP and the GAP suite write them: "FROM TO" or "FROM TO WEIGHT", with ids from 0.

#include <algorithm>
#include <optional>

#include "common/base/text.hpp"
#include "inputs/readers/delimited.hpp"
#include "inputs/readers/formats.hpp"

namespace dwarfbench {
namespace {

struct Columns {
  std::size_t from = 0;
  std::size_t to = 1;
  std::optional<std::size_t> weight;
};

std::optional<std::size_t> column_named(const DelimitedRows& rows,
                                        std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find_first_of(rows.header(), names);
  if (found == rows.header().end()) return std::nullopt;
  return found - rows.header().begin();
}

// A header may put the columns in any order, among others.
Columns find_columns(const DelimitedRows& rows) {
  const auto from = column_named(rows, {"source", "src", "from", "fromnodeid", "tail"});
  const auto to = column_named(rows, {"target", "dst", "dest", "destination", "to", "tonodeid", "head"});
  const auto weight = column_named(rows, {"weight", "cost", "length", "distance", "capacity", "value"});
  if (from && to && weight) return {*from, *to, weight};

  // What is not named goes by its place. A column with an empty name is a data frame's index.
  const auto id = from && to ? column_named(rows, {"id", "edge_id", "index", "key"}) : std::nullopt;
  std::vector<std::size_t> rest;
  for (std::size_t i = 0; i < rows.width(); ++i) {
    const bool is_index = !rows.header().empty() && rows.header()[i].empty();
    if (!is_index && i != id && i != from && i != to && i != weight) rest.push_back(i);
  }
  if (from && to && rest.size() == 1 && rest[0] < std::max(*from, *to))
    rows.fail(cat("if the column ", quoted_word(rows.header()[rest[0]]),
                  " holds weights, name it 'weight'; if not, remove it"));
  std::vector<std::size_t> chosen;
  for (const auto& named : {from, to, weight}) {
    if (named) {
      chosen.push_back(*named);
    } else if (!rest.empty()) {
      chosen.push_back(rest.front());
      rest.erase(rest.begin());
    }
  }
  if (!rest.empty() || chosen.size() < (weight ? 3U : 2U)) {
    rows.fail(cat(
        "an edge list has 2 or 3 columns, or a header that names source, target and weight; this row has ",
        rows.width()));
  }
  return {chosen[0], chosen[1], chosen.size() == 3 ? std::optional(chosen[2]) : std::nullopt};
}

}  // namespace

Dataset read_edge_list(Scanner text) {
  DelimitedRows rows(std::move(text));
  const Columns columns = find_columns(rows);
  EntryList arcs;
  Index largest = 0;
  do {
    const Index from = rows.integer(columns.from, "the arc's tail");
    const Index to = rows.integer(columns.to, "the arc's head");
    arcs.add(from, to);
    if (columns.weight) arcs.value.push_back(rows.real(*columns.weight, "the arc's weight"));
    largest = std::max({largest, from, to});
  } while (rows.next_row());
  return std::move(arcs).finish({{"rows", largest + 1}, {"cols", largest + 1}, {"first_id", Index{0}}});
}

}  // namespace dwarfbench
