#include "inputs/readers/delimited.hpp"

#include <algorithm>

#include "common/base/text.hpp"

namespace dwarfbench {
namespace {

std::string_view trimmed(std::string_view field) {
  const std::size_t first = field.find_first_not_of(" \t\"'");
  if (first == std::string_view::npos) return {};
  return field.substr(first, field.find_last_not_of(" \t\"'") - first + 1);
}

std::string_view without_comment(std::string_view line) {
  bool in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') in_quotes = !in_quotes;
    if (line[i] == '#' && !in_quotes && starts_comment(line.substr(i))) return line.substr(0, i);
  }
  return line;
}

char separator_of(std::string_view line) {
  for (const char separator : {';', ','}) {
    if (without_comment(line).find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

// A spreadsheet's empty cells at the end of a row do not count.
void drop_empty_end(std::vector<std::string_view>& fields) {
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

void split_at(char separator, std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  line = without_comment(line);
  bool in_quotes = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i == line.size() || (line[i] == separator && !in_quotes)) {
      fields.push_back(trimmed(line.substr(start, i - start)));
      start = i + 1;
    } else if (line[i] == '"') {
      in_quotes = !in_quotes;
    }
  }
  drop_empty_end(fields);
}

// What stands for a value that has gone missing.
bool is_gap(std::string_view field) {
  const std::string word = lower_case(field);
  return word.starts_with('#') || word == "na" || word == "n/a" || word == "null" || word == "none" ||
         word == "?";
}

// NumPy writes a header as a comment. The last comment above the data counts as one if it names a column we
// know.
std::vector<std::string> commented_header(Scanner text) {
  std::string comment;
  while (text.next_line() && text.at_line_end()) {
    if (text.at_comment()) comment = lower_case(text.line().substr(1));
  }
  std::ranges::replace_if(
      comment, [](char letter) { return letter == ',' || letter == ';' || letter == '\t'; }, ' ');
  std::vector<std::string> names = split(comment, ' ');
  std::erase(names, "");
  const auto has = [&](const char* name) { return std::ranges::find(names, name) != names.end(); };
  return (has("x") && has("y")) || (has("source") && has("target")) ? names : std::vector<std::string>();
}

}  // namespace

bool is_name(std::string_view field) {
  constexpr std::string_view typeset_minus = "\xe2\x88\x92";
  return field.find_first_of("+-.0123456789") != 0 && !field.starts_with(typeset_minus) && !parse_real(field);
}

DelimitedRows::DelimitedRows(Scanner text) : text_(std::move(text)) {
  std::vector<std::string> commented = commented_header(text_);
  bool found = read_fields(true);
  if (found && lower_case(text_.line()).starts_with("sep="))
    found = read_fields(true);  // a hint to spreadsheets
  if (found && !std::ranges::all_of(fields_, is_name) && fields_.size() != commented.size() &&
      has_split_label())
    split_at('\t', line_, fields_);
  if (found && std::ranges::all_of(fields_, is_name) && !std::ranges::all_of(fields_, is_gap))
    found = read_header();
  if (!found) fail("the file holds no data");
  width_ = fields_.size();
  if (header_.empty() && commented.size() == width_) header_ = std::move(commented);
  if (!header_.empty() && header_.size() != width_) {
    fail(cat("the header names ", header_.size(), " columns, but this row has ", width_,
             "; start a title or remark with '#'"));
  }
}

bool DelimitedRows::read_header() {
  std::vector<std::string_view> names = fields_;
  std::vector<std::string_view> between_tabs;
  split_at('\t', line_, between_tabs);
  const bool found = read_fields(between_tabs.size() < 2);  // under tabs, a comma is part of a label
  if (found && (names.size() != fields_.size() || has_split_label()) && resplit_at_tabs(between_tabs.size()))
    names = between_tabs;
  for (const std::string_view name : names) header_.push_back(lower_case(name));
  return found;
}

bool DelimitedRows::next_row() {
  if (!read_fields(false)) return false;
  if (fields_.size() != width_ || has_split_label()) resplit_at_tabs(width_);
  if (fields_.size() != width_)
    fail(cat("this row has ", fields_.size(), " fields, but the first has ", width_));
  return true;
}

bool DelimitedRows::read_fields(bool find_separator) {
  fields_.clear();
  while (fields_.empty() && text_.next_line()) {
    line_ = text_.line();
    if (text_.at_line_end()) continue;
    if (find_separator) separator_ = separator_of(line_);
    if (separator_ == ' ') {
      while (!text_.at_line_end()) fields_.push_back(trimmed(text_.word("a field")));
      drop_empty_end(fields_);
    } else {
      split_at(separator_, line_, fields_);
    }
  }
  return !fields_.empty();
}

bool DelimitedRows::has_split_label() const {
  const auto has_blank = [](std::string_view text) { return text.find(' ') != std::string_view::npos; };
  if (separator_ != ' ' || line_.find('\t') == std::string_view::npos || !has_blank(line_)) return false;
  std::vector<std::string_view> fields;
  split_at('\t', line_, fields);
  return fields.size() > 1 && std::ranges::any_of(fields, [&](std::string_view field) {
           return has_blank(field) && is_name(field);
         });
}

bool DelimitedRows::resplit_at_tabs(std::size_t width) {
  std::vector<std::string_view> fields;
  if (separator_ == ' ') split_at('\t', line_, fields);
  if (width < 2 || fields.size() != width) return false;
  fields_ = std::move(fields);
  return true;
}

Index DelimitedRows::integer(std::size_t column, std::string_view what) const {
  return text_.to_integer(fields_[column], what);
}

double DelimitedRows::real(std::size_t column, std::string_view what) const {
  if (separator_ != ';') return text_.to_real(fields_[column], what);
  std::string number(
      fields_[column]);  // spreadsheets separate by semicolons where the comma is the decimal mark
  std::ranges::replace(number, ',', '.');
  return text_.to_real(number, what);
}

}  // namespace dwarfbench
