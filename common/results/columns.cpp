#include "common/results/columns.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "common/base/text.hpp"
#include "common/mpi/launch.hpp"

namespace dwarfbench {

std::string coloured(const std::string& text, Colour colour) {
  // mpirun gives its ranks a terminal, even where its own output goes to a file.
  static const bool allowed = isatty(STDOUT_FILENO) == 1 && !read_launch().offers_mpi &&
                              environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  if (!allowed || colour == Colour::plain) return text;
  constexpr const char* codes[] = {"0", "1", "2", "31"};
  return cat("\033[", codes[static_cast<int>(colour)], "m", text, "\033[0m");
}

std::string percent(double fraction) { return std::to_string(std::lround(100 * fraction)) + "%"; }

void Columns::add(std::vector<std::string> cells, Colour colour, std::string tail) {
  rows_.push_back({std::move(cells), colour, std::move(tail)});
}

std::string Columns::text(bool first_row_is_heading) const {
  std::vector<std::size_t> widths(alignment_.size());
  std::vector<bool> used(alignment_.size());
  for (const Row& row : rows_) {
    const bool is_heading = first_row_is_heading && &row == rows_.data();
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      widths[i] = std::max(widths[i], row.cells[i].size());
      used[i] = used[i] || (!is_heading && !row.cells[i].empty());
    }
  }

  std::string text;
  for (const Row& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (!used[i]) continue;
      line += alignment_[i] == 'l' ? fmt::format("  {:<{}}", row.cells[i], widths[i])
                                   : fmt::format("  {:>{}}", row.cells[i], widths[i]);
    }
    if (!row.tail.empty()) line += "  " + row.tail;
    line.erase(line.find_last_not_of(' ') + 1);
    text += coloured(line, row.colour) + "\n";
  }
  return text;
}

}  // namespace dwarfbench
