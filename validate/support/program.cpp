#include "validate/support/program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "common/base/text.hpp"
#include "common/results/store.hpp"

namespace dwarfbench::test {

void locate_programs(const char* test_program) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::absolute(test_program).parent_path();
  setenv("DWARFBENCH", (folder / "../dwarfbench").c_str(), 1);
  setenv("PLANTED", (folder / "dwarfbench_planted").c_str(), 1);
  // In a sanitized build, a planted crash must still be a signal, and a finding must not pass for status 1.
  setenv("ASAN_OPTIONS", "handle_segv=0:exitcode=99", 0);
  setenv("SOURCE", fs::current_path().c_str(), 1);
}

Outcome shell(const Scratch& folder, const std::string& script) {
  const Scratch own;
  const std::string path = own.write(
      "script", cat("dwarfbench() { \"$DWARFBENCH\" \"$@\"; }\n", "planted() { \"$PLANTED\" \"$@\"; }\n",
                    "ulimit -c 0\n", "cd '", folder.path(), "'\n", script, "\n"));
  const int status =
      std::system(cat("bash '", path, "' >'", own.path("out"), "' 2>'", own.path("err"), "'").c_str());
  return {WEXITSTATUS(status), content_of(own.path("out")), content_of(own.path("err"))};
}

std::vector<Record> records_in(const Scratch& folder, const std::string& name) {
  return read_results({folder.path(name)});
}

Record record_of(const std::vector<Record>& records, const std::string& variant) {
  const auto count = std::ranges::count(records, variant, &Record::variant);
  if (count != 1) throw std::runtime_error(cat(count, " records of ", variant));
  return *std::ranges::find(records, variant, &Record::variant);
}

}  // namespace dwarfbench::test
