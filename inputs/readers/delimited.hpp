// Rows of fields, separated by spaces, tabs, commas or semicolons, under an optional header.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "inputs/readers/scanner.hpp"

namespace dwarfbench {

// A mistyped number is no name: it must be reported, not passed over as a header or a label.
bool is_name(std::string_view field);

class DelimitedRows {
 public:
  // Stands on the first row of data, and fails if there is none.
  explicit DelimitedRows(Scanner text);

  // Every row must be as wide as the first.
  bool next_row();

  std::size_t width() const { return width_; }
  const std::vector<std::string>& header() const { return header_; }  // in lower case; empty without one

  std::string_view field(std::size_t column) const { return fields_[column]; }
  Index integer(std::size_t column, std::string_view what) const;
  double real(std::size_t column, std::string_view what) const;

  [[noreturn]] void fail(std::string_view cause) const { text_.fail(cause); }

 private:
  bool read_header();  // and the row after it, if there is one
  bool read_fields(bool find_separator);

  // Between tabs a label may hold blanks, as "Sample 1" does.
  bool has_split_label() const;
  bool resplit_at_tabs(std::size_t width);  // false, with no change, unless that gives `width` fields

  Scanner text_;
  std::string_view line_;  // the whole of the current row
  char separator_ = ' ';   // which stands for any run of spaces and tabs
  std::vector<std::string> header_;
  std::vector<std::string_view> fields_;
  std::size_t width_ = 0;
};

}  // namespace dwarfbench
