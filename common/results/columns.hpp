#pragma once

#include <string>
#include <vector>

namespace dwarfbench {

std::string percent(double fraction);  // "83%"

enum class Colour { plain, bold, dim, red };

// Text in aligned columns.
class Columns {
 public:
  // One letter a column: 'l' aligns it to the left, 'r' to the right.
  explicit Columns(std::string alignment) : alignment_(std::move(alignment)) {}

  // `tail` follows the row's last cell, and takes no part in the alignment.
  void add(std::vector<std::string> cells, Colour colour = Colour::plain, std::string tail = "");

  // Columns that are empty below their heading are left out. Colour is used only where stdout is a terminal.
  std::string text(bool first_row_is_heading = true) const;

 private:
  struct Row {
    std::vector<std::string> cells;
    Colour colour;
    std::string tail;
  };

  std::string alignment_;
  std::vector<Row> rows_;
};

std::string coloured(const std::string& text, Colour colour);

}  // namespace dwarfbench
