// Scratch files, and the optional corpus of real ones.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace dwarfbench::test {

// A folder that is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name = "") const { return folder_ + "/" + name; }
  std::string write(const std::string& name, const std::string& content) const;  // returns the path
  std::vector<std::string> names() const;

 private:
  std::string folder_;
};

std::string content_of(const std::string& path);

// A file in the folder that DWARFBENCH_CORPUS names, or "" where it names none.
std::string corpus_path(const std::string& name);

// The rows of a tab-separated table, each by column name.
using TableRow = std::map<std::string, std::string>;
std::vector<TableRow> read_table(const std::string& path);
inline std::vector<TableRow> corpus_table(const std::string& name) { return read_table(corpus_path(name)); }

testing::AssertionResult mentions(const std::string& text, const std::string& part);

// The message of the InputError that `action` throws, or "" if it throws none.
std::string refusal(const std::function<void()>& action);

}  // namespace dwarfbench::test

#define SKIP_WITHOUT_CORPUS() \
  if (::dwarfbench::test::corpus_path(".").empty()) GTEST_SKIP() << "DWARFBENCH_CORPUS is not set"
