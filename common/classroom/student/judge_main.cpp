// judge test|bench|once [--precision P] [--seconds S] [--label TEXT] [--lines] CASE... -- COMMAND...
//
// `test` runs each case twice, smallest first, and stops at the first failure. `bench` prints the median
// time. `once` is for a profiler. With --lines, each case gives a line of status, case, seconds and reason,
// between tabs, and only a timeout ends the list. SEED and VALUES_SEED, in the environment, are kept from the
// worker. The status is 0 if all cases pass, 1 if one fails, and 2 for a fault that is not the worker's.

#include <omp.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "common/base/text.hpp"
#include "common/classroom/request.hpp"
#include "common/classroom/student/judge.hpp"
#include "common/cpu/before_libraries.hpp"

namespace {

using namespace dwarfbench;
using namespace dwarfbench::classroom;

constexpr int timed_runs = 7;  // after one that warms up
constexpr int fewest_timed_runs = 3;

struct Docket {
  std::string mode;
  Hearing hearing;
  std::vector<std::string> cases;
  std::vector<std::string> rungs;  // to time in one worker
  std::string label;
  bool as_lines = false;
};

std::uint64_t whole_number(const std::string& name, const std::string& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw InputError(cat(name, " must be a whole number, not '", text, "'"));
  return number;
}

std::uint64_t take_seed(const char* name, std::uint64_t otherwise) {
  const std::string text = environment(name);
  unsetenv(name);
  return text.empty() ? otherwise : whole_number(name, text);
}

Docket read_docket(const std::vector<std::string>& words) {
  const auto dashes = std::ranges::find(words, "--");
  if (words.end() - dashes < 2 || (words[0] != "test" && words[0] != "bench" && words[0] != "once"))
    throw InputError("usage: judge test|bench|once [OPTION]... CASE... -- COMMAND...");
  Docket docket{words[0], {.workload = all_workloads().at(0), .command = {dashes + 1, words.end()}}};
  Hearing& hearing = docket.hearing;
  hearing.precision = hearing.workload->precisions[0].name;
  hearing.case_seed = take_seed("SEED", 1);
  hearing.values_seed = take_seed("VALUES_SEED", hearing.case_seed);
  for (auto word = words.begin() + 1; word < dashes; ++word) {
    if (*word == "--lines") {
      docket.as_lines = true;
    } else if (*word == "--rungs") {
      docket.rungs = split(*++word, ',');
    } else if (*word == "--precision") {
      hearing.precision = *++word;
    } else if (*word == "--label") {
      docket.label = *++word;
    } else if (*word == "--seconds") {
      hearing.patience_s = static_cast<double>(whole_number("the time limit", *++word));
    } else {
      docket.cases.push_back(*word);
    }
  }
  if (docket.cases.empty()) throw InputError("no case was given");
  return docket;
}

void put_smallest_first(Docket& docket) {
  const Workload& workload = *docket.hearing.workload;
  std::map<std::string, double> items;
  for (const std::string& settings : docket.cases) {
    Request request = request_for(workload, settings, docket.hearing.case_seed);
    items[settings] = workload.make_problem(docket.hearing.precision, request)->work().items;
  }
  std::ranges::stable_sort(docket.cases, {}, [&](const std::string& settings) { return items[settings]; });
}

double median_after_first(std::vector<double> seconds, const std::string& settings) {
  if (std::ssize(seconds) <= fewest_timed_runs)
    throw InputError(cat("'", settings, "' cannot be timed: it has too few inputs to give each run its own"));
  std::sort(seconds.begin() + 1, seconds.end());
  return seconds[1 + (seconds.size() - 1) / 2];
}

void tell_student(const Docket& docket, const std::string& settings, const Ruling& ruling, double seconds) {
  const std::string title = docket.label.empty() ? settings : cat(settings, ", ", docket.label);
  if (ruling.status != "pass") {
    std::printf("FAIL  %s\n      %s.\n", title.c_str(), ruling.reason.c_str());
    if (ruling.reason.find("crashed") != std::string::npos || ruling.reason.find("NaN") != std::string::npos)
      std::printf(
          "To find a stray read or write, add FLAGS=-fsanitize=address, or for CUDA "
          "WITH=compute-sanitizer\n");
    if (docket.mode == "test" && docket.cases.size() > 1) {
      std::printf("That is the smallest case that fails. To run it alone, add CASE='%s'\n", settings.c_str());
    }
  } else if (docket.mode == "bench") {
    std::printf("%-56s %10s %10s %s\n", title.c_str(), human_seconds(seconds).c_str(),
                significant(1e-9 * ruling.items / seconds, 4).c_str(),
                docket.hearing.workload->info.rate_unit.c_str());
  } else {
    std::printf("ok    %s\n", title.c_str());
  }
}

void announce(const Docket& docket, const std::string& settings, const Ruling& ruling) {
  const bool is_timed = ruling.status == "pass" && docket.mode == "bench";
  const double seconds = is_timed ? median_after_first(ruling.seconds, settings) : 0;
  if (docket.as_lines) {
    std::printf("%s\t%s\t%.9g\t%s\n", ruling.status.c_str(), settings.c_str(), seconds,
                ruling.reason.c_str());
  } else {
    tell_student(docket, settings, ruling, seconds);
  }
  std::fflush(stdout);
}

int hear(Docket docket) {
  if (docket.mode == "test" && docket.cases.size() > 1) put_smallest_first(docket);
  const int untimed_runs = docket.mode == "test" ? 2 : 1;
  const int runs = docket.mode == "bench" ? 1 + timed_runs : untimed_runs;
  int status = 0;
  for (const std::string& settings : docket.cases) {
    const std::vector<Ruling> rulings = docket.rungs.empty()
                                            ? std::vector{judge_case(docket.hearing, settings, runs)}
                                            : judge_rungs(docket.hearing, settings, runs, docket.rungs);
    for (const Ruling& ruling : rulings) announce(docket, settings, ruling);
    if (rulings.back().status == "pass") continue;
    status = 1;
    if (!docket.as_lines || rulings.back().status == "timeout") break;
  }
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    omp_set_num_threads(default_threads());
    return hear(read_docket({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "judge: %s\n", error.what());
    return 2;
  }
}
