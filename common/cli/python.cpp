#include "common/cli/python.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/cpu/topology.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace dwarfbench {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

// The working folder is taken off Python's path, since it may hold a report.py of the user's.
constexpr const char* prelude = "import sys\nsys.path = [sys.argv.pop(1)] + [p for p in sys.path if p]\n";
constexpr const char* trial = "if sys.version_info < (3, 9): sys.exit(3)";
constexpr const char* drawing_trial =
    "if sys.version_info < (3, 9): sys.exit(3)\nimport matplotlib\n"
    "if [int(n) for n in matplotlib.__version__.split('.')[:2]] < [3, 6]: sys.exit(4)";

// The folder run/: of an installed copy, of the source tree around the build, or the build's link to it.
fs::path find_run_folder(const std::string& command) {
  std::error_code error;
  const fs::path folder = this_program().parent_path();
  Names tried;
  for (const fs::path& run :
       {folder.parent_path() / "share/dwarfbench/run", folder / "run", folder.parent_path() / "run"}) {
    if (fs::exists(run / "report/cli.py", error)) return run;
    tried.push_back(run / "report");
  }
  throw InputError(cat(command, " needs its Python package, which is in none of these: ", join(tried, ", ")));
}

// Ends in a null pointer, as exec requires.
std::vector<char*> pointers_to(Names& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

Names words_for(const std::string& python, const char* code, const fs::path& run) {
  return {python, "-B", "-c", cat(prelude, code), run};
}

// Nothing, if this Python will do.
std::string fault_of(const std::string& python, const fs::path& run, Needs needs) {
  Names words = words_for(python, needs == Needs::matplotlib ? drawing_trial : trial, run);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, python.c_str(), &quiet, nullptr, pointers_to(words).data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  if (error != 0) return error == ENOENT ? "not found" : std::strerror(error);

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  switch (WIFEXITED(status) ? WEXITSTATUS(status) : -1) {
    case 0: return "";
    case 1: return "it cannot import matplotlib";
    case 3: return "it is older than 3.9";
    case 4: return "its matplotlib is older than 3.6";
    default: return "it does not run as Python";
  }
}

std::string find_python(const std::string& command, const fs::path& run, Needs needs) {
  Names candidates = {environment("DWARFBENCH_PYTHON")};
  if (candidates.front().empty()) {
    // The system's packages are for the system's Python, which another may hide on the PATH.
    candidates = {"python3", "/usr/bin/python3"};
    std::error_code ignored;
    const fs::path from_setup = fs::canonical(run, ignored).parent_path() / ".env/bin/python3";
    if (fs::exists(from_setup, ignored)) candidates.insert(candidates.begin(), from_setup);
  }
  std::string faults;
  for (const std::string& python : candidates) {
    const std::string fault = fault_of(python, run, needs);
    if (fault.empty()) return python;
    faults += cat("\n  ", python, ": ", fault);
  }
  if (needs == Needs::nothing) {
    throw InputError(cat(command, " needs Python 3.9 or later", faults, "\nSet DWARFBENCH_PYTHON to one."));
  }
  throw InputError(
      cat(command, " needs Python 3.9 with matplotlib 3.6, or later ones", faults,
          "\nInstall it (apt-get install python3-matplotlib, or pip install matplotlib), or set "
          "DWARFBENCH_PYTHON to a Python that has it. Results can be drawn on any other machine."));
}

}  // namespace

fs::path this_program() {
  std::error_code error;
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  fs::path program = fs::canonical(path.data(), error);
#else
  fs::path program = fs::read_symlink("/proc/self/exe", error);
#endif
  if (error) throw InputError(cat("this program cannot tell where it is: ", error.message()));
  return program;
}

Names python_command(const std::string& command, const char* code, Needs needs) {
  const fs::path run = find_run_folder(command);
  return words_for(find_python(command, run, needs), code, run);
}

void become(Names words) {
  restore_launch_affinity();
  execvp(words.front().c_str(), pointers_to(words).data());
  throw InputError(cat(words.front(), ": cannot be started: ", std::strerror(errno)));
}

}  // namespace dwarfbench
