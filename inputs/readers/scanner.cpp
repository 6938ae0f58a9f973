#include "inputs/readers/scanner.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace dwarfbench {
namespace {

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

template <class Number> std::errc parse_whole_word(std::string_view word, Number& number) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return end == word.data() + word.size() ? error : std::errc::invalid_argument;
}

// The usual case, in one pass: the line goes on with a number as C prints it, which `fits`.
template <class Number> bool take_plain(std::string_view& line, Number& number, auto fits) {
  const char* const line_end = line.data() + line.size();
  const auto [end, error] = std::from_chars(line.data(), line_end, number);
  if (error != std::errc() || (end != line_end && !is_blank(*end)) || !fits(number)) return false;
  line.remove_prefix(end - line.data());
  return true;
}

}  // namespace

std::optional<double> parse_real(std::string_view word) {
  double number = 0;
  if (parse_whole_word(word, number) == std::errc()) return number;

  std::string spelled(word);
  std::ranges::replace_if(spelled, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  const std::errc error = parse_whole_word(spelled, number);
  if (error == std::errc::result_out_of_range)
    return std::strtod(spelled.c_str(), nullptr);  // zero or infinity
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<Index> parse_integer(std::string_view word) {
  Index number = 0;
  if (parse_whole_word(word, number) == std::errc()) return number;
  const std::optional<double> real = parse_real(word);
  if (real && std::abs(*real) < 0x1p53 && *real == std::trunc(*real)) return static_cast<Index>(*real);
  return std::nullopt;
}

bool starts_comment(std::string_view text) {
  if (!text.starts_with('#')) return text.starts_with('%');
  constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::none_of(errors, [&](std::string_view error) { return text.starts_with(error); });
}

std::string quoted_word(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string shown(word.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return cat("'", shown, word.size() > longest ? "...'" : "'");
}

bool Scanner::next_line() {
  line_ = {};
  if (rest_.empty()) return false;
  line_ = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(rest_.size(), line_.size() + 1));
  ++line_number_;
  return true;
}

bool Scanner::next_data_line() {
  while (next_line()) {
    if (!at_line_end()) return true;
  }
  return false;
}

void Scanner::skip_blanks() {
  while (!line_.empty() && is_blank(line_.front())) line_.remove_prefix(1);
}

bool Scanner::at_comment() {
  skip_blanks();
  return starts_comment(line_);
}

bool Scanner::at_line_end() { return at_comment() || line_.empty(); }

void Scanner::expect_line_end() {
  if (!at_line_end()) fail(cat("unexpected ", quoted_word(line_), " at the end of the line"));
}

std::string_view Scanner::word(std::string_view what) {
  if (at_line_end()) fail(cat(what, " is missing"));
  std::size_t length = 0;
  while (length < line_.size() && !is_blank(line_[length])) ++length;
  const std::string_view found = line_.substr(0, length);
  line_.remove_prefix(length);
  return found;
}

Index Scanner::integer(std::string_view what, Index least, Index most) {
  skip_blanks();
  const auto fits = [=](Index number) { return number >= least && number <= most; };
  if (Index number = 0; take_plain(line_, number, fits)) return number;
  return to_integer(word(what), what, least, most);
}

double Scanner::real(std::string_view what) {
  skip_blanks();
  if (double number = 0; take_plain(line_, number, [](double x) { return std::isfinite(x); })) return number;
  return to_real(word(what), what);
}

Scanner& Scanner::seek_word(std::string_view what) {
  if (at_line_end() && !next_data_line()) fail(cat("the file ends where ", what, " should be"));
  return *this;
}

Index Scanner::to_integer(std::string_view word, std::string_view what, Index least, Index most) const {
  const std::optional<Index> number = parse_integer(word);
  if (!number) fail(cat(what, " must be a 64-bit integer, not ", quoted_word(word)));
  if (*number < least && most == largest_count) fail(cat(what, " is ", *number, ", below ", least));
  if (*number < least || *number > most) fail(cat(what, " is ", *number, ", outside ", least, " to ", most));
  return *number;
}

double Scanner::to_real(std::string_view word, std::string_view what) const {
  const std::optional<double> number = parse_real(word);
  if (!number || !std::isfinite(*number))
    fail(cat(what, " must be a finite number, not ", quoted_word(word)));
  return *number;
}

void Scanner::fail(std::string_view cause) const {
  throw InputError(cat(origin_, ":", std::max<Index>(1, line_number_), ": ", cause));
}

}  // namespace dwarfbench
