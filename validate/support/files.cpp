#include "validate/support/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace dwarfbench::test {

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "dwarfbench-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

std::string content_of(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::string corpus_path(const std::string& name) {
  const std::string folder = environment("DWARFBENCH_CORPUS");
  return folder.empty() ? "" : folder + "/" + name;
}

std::vector<TableRow> read_table(const std::string& path) {
  const auto lines = split(content_of(path), '\n');
  const auto columns = split(lines[0], '\t');
  std::vector<TableRow> rows;
  for (std::size_t i = 1; i < lines.size() && !lines[i].empty(); ++i) {
    const auto cells = split(lines[i], '\t');
    TableRow& row = rows.emplace_back();
    for (std::size_t c = 0; c < columns.size(); ++c) row[columns[c]] = cells.at(c);
  }
  if (rows.empty()) throw std::runtime_error(path + " is missing or empty");
  return rows;
}

testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos)
    return testing::AssertionSuccess() << "'" << part << "' is in:\n" << text;
  return testing::AssertionFailure() << "'" << part << "' is not in:\n" << text;
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace dwarfbench::test
