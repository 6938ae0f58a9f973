// Walks through text line by line and word by word. Every complaint names the file and the line.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/index.hpp"

namespace dwarfbench {

inline constexpr Index largest_count = std::numeric_limits<Index>::max() - 2;

// Takes a leading '+' and Fortran's 1.0D+00. NaN and infinity are numbers here; Scanner refuses them.
std::optional<double> parse_real(std::string_view word);

// Takes 7.0 and 7e0 as well, which is how array libraries write integers.
std::optional<Index> parse_integer(std::string_view word);

// '#' or '%', but not a spreadsheet's error such as #N/A: that is a value gone missing.
bool starts_comment(std::string_view text);

// In quotes, cut short and with unprintable bytes replaced, for a message.
std::string quoted_word(std::string_view word);

class Scanner {
 public:
  // The text, normalized, must outlive the scanner.
  Scanner(std::string_view text, std::string origin) : rest_(text), origin_(std::move(origin)) {}

  bool next_line();       // false at the end of the text
  bool next_data_line();  // passes over blank lines and comments

  // What remains of this line.
  std::string_view line() const { return line_; }
  bool at_comment();   // one comes next
  bool at_line_end();  // nothing comes next but a comment
  void expect_line_end();
  void skip(std::size_t letters) { line_.remove_prefix(letters); }

  // The next word of this line. `what` names it in messages.
  std::string_view word(std::string_view what);
  Index integer(std::string_view what, Index least = 0, Index most = largest_count);
  double real(std::string_view what);

  // Moves to the next word, on this line or a later one, and fails at the end of the text.
  Scanner& seek_word(std::string_view what);

  Index to_integer(std::string_view word, std::string_view what, Index least = 0,
                   Index most = largest_count) const;
  double to_real(std::string_view word, std::string_view what) const;

  std::string_view unread() const { return rest_; }  // the lines after this one

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void skip_blanks();

  std::string_view rest_;
  std::string_view line_;
  Index line_number_ = 0;
  std::string origin_;
};

}  // namespace dwarfbench
