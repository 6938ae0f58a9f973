// `generate` and `convert`, which write HDF5 inputs.

#include <algorithm>

#include "common/base/console.hpp"
#include "common/base/text.hpp"
#include "common/cli/commands.hpp"
#include "common/runner/executor.hpp"
#include "common/runner/survey.hpp"
#include "inputs/hdf5/hdf5.hpp"
#include "inputs/readers/read.hpp"

namespace dwarfbench {
namespace {

// The size that `run` would take.
std::string default_size() {
  Machine machine;
  make_worker_executor({})->survey_gpu(machine, false);
  return machine.gpu ? "medium" : "small";
}

}  // namespace

void generate_command(Selection selection, const std::string& output) {
  const Workload& workload = find_workload(selection.names.front());
  require_writable(output);
  if (selection.size.empty()) selection.size = default_size();
  // Generators work in f64 and round at the end, so a file in f64 serves every precision.
  if (selection.precisions.empty() && std::ranges::count(workload.precision_names(), "f64") > 0)
    selection.precisions = {"f64"};

  const std::vector<PlannedCase> plan = make_plan(selection);
  if (plan.size() > 1)
    throw InputError(cat("generate writes one case, and this is a sweep of ", plan.size()));
  Request request = make_request(plan.front().spec);
  const auto problem = workload.make_problem(plan.front().spec.precision, request);
  const Dataset dataset = storable_input(workload, *problem, request);
  write_hdf5(output, {{"", dataset}});
  inform(cat(output, ": wrote ", dataset.describe()));
}

void convert_command(const std::vector<std::string>& paths, const std::string& format,
                     const std::string& output) {
  require_writable(output, paths);
  std::vector<Hdf5Group> groups;
  for (const std::string& path : paths) {
    const InputFile file = read_input(path, {format});
    inform(file.describe());
    for (const Dataset& part : file.parts) {
      if (!part.text_arrays.empty())
        part.fail(cat("the array '", part.text_arrays.front(), "' holds text, which would be lost"));
      groups.push_back({"", part});
    }
  }
  // Groups are read back in order of name, so their numbers are of one length.
  const std::size_t digits = to_text(groups.size() - 1).size();
  for (std::size_t i = 0; i < groups.size() && groups.size() > 1; ++i) {
    groups[i].name = std::string(digits - to_text(i).size(), '0') + to_text(i);
  }
  write_hdf5(output, groups);
  inform(cat(output, ": written"));
}

}  // namespace dwarfbench
