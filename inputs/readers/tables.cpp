// Lists and tables of numbers: Rodinia's grids, delimited text, and PQR.

#include <algorithm>
#include <array>
#include <numeric>

#include "common/base/text.hpp"
#include "inputs/readers/delimited.hpp"
#include "inputs/readers/formats.hpp"

namespace dwarfbench {
namespace {

Dataset table_of(std::vector<double> values, Index width, const std::string& column_names) {
  Dataset dataset;
  const Index rows = std::ssize(values) / width;
  dataset.keep("values", std::move(values), {rows, width});
  if (!column_names.empty()) dataset.attributes.set("column_names", column_names);
  return dataset;
}

// Without a header that is every column. With one, it is those that have a name and more than labels.
std::vector<std::size_t> columns_of_numbers(DelimitedRows rows) {
  std::vector<std::size_t> all(rows.width());
  std::iota(all.begin(), all.end(), 0);
  if (rows.header().empty()) return all;

  std::erase_if(all, [&](std::size_t column) { return rows.header()[column].empty(); });
  std::vector<std::size_t> labels = all;
  do {
    std::erase_if(labels, [&](std::size_t column) { return !is_name(rows.field(column)); });
  } while (!labels.empty() && rows.next_row());
  std::erase_if(all, [&](std::size_t column) { return std::ranges::binary_search(labels, column); });
  return all;
}

// A spreadsheet's row of sums would pass for a point.
void refuse_total(const DelimitedRows& rows) {
  for (std::size_t column = 0; column < rows.width(); ++column) {
    const std::string label = lower_case(rows.field(column));
    if (label == "total" || label == "totals" || label == "grand total")
      rows.fail(
          cat("a row labelled ", quoted_word(rows.field(column)), " is no data: remove it, or its label"));
  }
}

// PQR's columns were once of fixed width, so a negative number may touch the one before: "-10.123-100.456".
void append_numbers(std::string_view word, std::vector<std::string_view>& numbers) {
  std::size_t start = 0;
  for (std::size_t i = 1; i < word.size(); ++i) {
    if (word[i] != '-' || word[i - 1] < '0' || word[i - 1] > '9') continue;
    numbers.push_back(word.substr(start, i - start));
    start = i;
  }
  numbers.push_back(word.substr(start));
}

// PDB2PQR writes a PDB's columns: x, y and z have eight each, from the 31st. Fields that are full touch, both
// there ("1000.1231000.456") and among the names before. False for a line of any other layout.
bool take_fixed_coordinates(std::string_view line, std::vector<std::string_view>& numbers) {
  constexpr std::size_t first = 30;
  constexpr std::size_t width = 8;
  if (line.size() < first + 3 * width || line[first - 1] != ' ') return false;
  std::vector<std::string_view> fields;
  for (std::size_t start = first; start < first + 3 * width; start += width) {
    std::string_view field = line.substr(start, width);
    if (field[4] != '.' && field[5] != '.') return false;
    field.remove_prefix(field.find_first_not_of(' '));
    if (!parse_real(field)) return false;
    fields.push_back(field);
  }
  const std::string_view rest = line.substr(first + 3 * width);
  if (!rest.empty() && rest[0] != ' ' && rest[0] != '-') return false;
  numbers = fields;
  return true;
}

}  // namespace

Dataset read_value_list(Scanner text) {
  DelimitedRows rows(std::move(text));
  if (rows.width() != 1) rows.fail(cat("expected one value a line, but found ", rows.width()));
  std::vector<double> values;
  do {
    values.push_back(rows.real(0, "the value"));
  } while (rows.next_row());
  Dataset dataset;
  dataset.keep("values", std::move(values));
  return dataset;
}

// Under a header, a column of labels is passed over, and so is one with no name, which is a data frame's
// index.
Dataset read_table(Scanner text) {
  DelimitedRows rows(std::move(text));
  const std::vector<std::size_t> columns = columns_of_numbers(rows);
  if (columns.empty()) rows.fail("no column holds numbers");
  std::vector<std::string> names;
  for (const std::size_t column : columns) {
    if (!rows.header().empty()) names.push_back(rows.header()[column]);
  }

  std::vector<double> values;
  do {
    if (columns.size() < rows.width()) refuse_total(rows);
    for (const std::size_t column : columns) values.push_back(rows.real(column, "the value"));
  } while (rows.next_row());
  return table_of(std::move(values), std::ssize(columns), join(names, ","));
}

// "ATOM serial name residue [chain] number X Y Z CHARGE RADIUS [element]". Other records are passed over.
Dataset read_pqr(Scanner text) {
  constexpr std::array names{"x", "y", "z", "the charge", "the radius"};
  constexpr std::size_t words_before = 3;  // at the least: a long serial number joins the record's name
  std::vector<double> values;
  while (text.next_data_line()) {
    const std::string_view line = text.line();
    const std::string record = lower_case(text.word("the record's name"));
    if (!record.starts_with("atom") && !record.starts_with("hetatm")) continue;
    std::vector<std::string_view> words;
    const bool is_fixed = take_fixed_coordinates(line, words);
    if (is_fixed) text.skip(words.back().data() + words.back().size() - text.line().data());
    while (!text.at_line_end()) append_numbers(text.word("a field"), words);
    if (!words.empty() && words.back().size() <= 2 && !parse_real(words.back())) words.pop_back();
    const std::size_t needed = names.size() + words_before + (record == "atom" || record == "hetatm" ? 1 : 0);
    if (is_fixed ? words.size() != names.size() : words.size() < needed)
      text.fail("an atom needs its names, then x, y, z, charge and radius");
    for (std::size_t i = 0; i < names.size(); ++i) {
      values.push_back(text.to_real(words[words.size() - names.size() + i], names[i]));
    }
  }
  if (values.empty()) text.fail("the file holds no ATOM or HETATM record");
  return table_of(std::move(values), names.size(), "x,y,z,charge,radius");
}

}  // namespace dwarfbench
