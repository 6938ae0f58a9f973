#include "common/runner/plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/mpi/collectives.hpp"
#include "common/results/table.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/readers/load.hpp"
#include "inputs/readers/read.hpp"

namespace dwarfbench {
namespace {

using Names = std::vector<std::string>;

// A file that cannot be read becomes a case of its own, which reports the fault.
bool holds_vector(const std::string& path, const std::string& format) {
  try {
    const InputFile file = read_input(path, {format});
    if (file.parts.size() != 1) return false;
    if (!holds_entries(file.parts[0])) return true;
    const EntryCounts counts = count_entries(file.parts[0]);
    return counts.cols == 1 && counts.rows > 1;
  } catch (const InputError&) {
    return false;
  }
}

// The files of each case. A generated input is one case with no files.
std::vector<Names> group_files(const Selection& selection, const Workload& workload) {
  const std::string format = selection.format.empty() ? "" : canonical_format(selection.format);
  std::vector<Names> groups(1);
  int operands = 0;
  for (const std::string& path : selection.inputs) {
    if (operands >= workload.info.files ||
        (operands > 0 && workload.info.adds_only_vectors && !holds_vector(path, format))) {
      groups.emplace_back();
      operands = 0;
    }
    groups.back().push_back(path);
    operands += count_operands(path);
  }
  return groups;
}

class Planner {
 public:
  explicit Planner(const Selection& selection)
      : selection_(selection), workloads_(select_workloads(selection.names)) {}

  std::vector<PlannedCase> plan() {
    check_selection(selection_, workloads_);

    for (const Workload* workload : workloads_) {
      const auto variants = select_variants(selection_, *workload);
      if (variants.empty()) continue;
      for (const std::string& precision : select_precisions(selection_, *workload)) {
        std::vector<Names> groups;
        selection_.group->together([&] { groups = group_files(selection_, *workload); });
        for (const Names& files : groups) {
          for (const Values& given : select_settings(selection_, *workload))
            add({make_case(*workload, precision, files, given), variants});
        }
      }
    }
    if (cases_.empty() && !selection_.scaling.empty()) {
      throw InputError(
          "no distributed variant was chosen, and only those share a problem among ranks; "
          "--each-rank runs the others on every rank");
    }
    if (cases_.empty()) throw InputError("no variant matches all of --backend, --variant and --precision");
    for (const auto& [key, reason] : why_ignored_) {
      if (!used_keys_.contains(key))
        throw InputError(cat("--set ", key, " would have no effect: it ", reason));
    }
    return cases_;
  }

 private:
  Case make_case(const Workload& workload, const std::string& precision, const Names& files,
                 const Values& given) {
    const bool scaling = !selection_.scaling.empty();
    Case spec{.workload = workload.name,
              .precision = precision,
              .size = "custom",
              .params = workload.resolve(selection_.size, given, !files.empty(), scaling),
              .given = given,
              .seed = selection_.seed,
              .files = files,
              .format = selection_.format.empty() ? "" : canonical_format(selection_.format),
              .scaling = selection_.scaling};
    if (scaling) spec.series_id = id_of(spec);
    if (selection_.scaling == "weak") grow(workload, spec.params);
    for (const std::string& size : size_names) {
      if (files.empty() && spec.params == workload.resolve(size, {}, false, scaling)) spec.size = size;
    }
    for (const Param& param : workload.info.params) {
      if (!given.has(param.name)) continue;
      why_ignored_[param.name] = why_unused(param, spec.params, !files.empty());
      if (why_ignored_[param.name].empty()) used_keys_.insert(param.name);
    }
    spec.id = id_of(spec);
    return spec;
  }

  void grow(const Workload& workload, Values& params) const {
    if (workload.info.grow == nullptr) throw InputError(cat(workload.name, " has no weak scaling"));
    const int times = selection_.grow > 0 ? selection_.grow : selection_.group->size();
    workload.info.grow(params, times);
    for (const auto& [name, value] : params) {
      try {
        find_param(workload.info.params, name)->parse(value_text(value));
      } catch (const InputError& error) {
        throw InputError(cat(workload.name, " cannot grow ", times, " times: ", error.what()));
      }
    }
  }

  std::string id_of(const Case& spec) {
    Digest id;
    id.add(spec.workload).add(spec.precision).add(spec.params.to_string()).add(cat(blank_record(spec).seed));
    if (!spec.files.empty())  // these override the file
      id.add(spec.given.to_string()).add(spec.seed ? "seeded" : "").add(spec.format);
    for (const std::string& path : spec.files) id.add(digest_of(path));
    return id.hex();
  }

  // One rank reads the file through, for all.
  const std::string& digest_of(const std::string& path) {
    const auto [place, is_new] = file_digests_.try_emplace(path);
    if (!is_new) return place->second;
    const Group& group = *selection_.group;
    std::string digest;
    group.together([&] { digest = group.rank() == 0 ? file_digest(path) : ""; });
    return place->second = broadcast_text(group, digest, 0);
  }

  // A sweep over a parameter that does not apply makes the same case more than once.
  void add(PlannedCase planned) {
    if (seen_.insert(planned.spec.id + join(planned.spec.files, "\n")).second)
      cases_.push_back(std::move(planned));
  }

  const Selection& selection_;
  std::vector<const Workload*> workloads_;
  std::vector<PlannedCase> cases_;
  std::set<std::string> seen_;
  std::set<std::string> used_keys_;
  std::map<std::string, std::string> why_ignored_;
  std::map<std::string, std::string> file_digests_;
};

}  // namespace

std::vector<PlannedCase> make_plan(const Selection& selection) {
  std::vector<PlannedCase> plan = Planner(selection).plan();
  std::string ids;
  for (const PlannedCase& planned : plan) ids += cat(planned.spec.id, planned.variants.size());
  const bool agrees = broadcast_text(*selection.group, ids, 0) == ids;
  selection.group->together([&] {
    if (!agrees) throw InputError("its command line asks for other cases than that of rank 0");
  });
  return plan;
}

// A file's case is not estimated, since that would mean reading the file.
std::string describe_planned(const PlannedCase& planned, const Group& group) {
  const Case& spec = planned.spec;
  std::string line = case_title(blank_record(spec));
  if (spec.files.empty()) {
    const double bytes = find_workload(spec.workload)
                             .precision(spec.precision)
                             .bytes_needed({.params = spec.params, .given = spec.given, .group = &group});
    line += cat(" (about ", human_bytes(bytes), " of host memory", group.size() > 1 ? " a rank)" : ")");
  }
  line += "\n ";
  for (const VariantEntry* variant : planned.variants) line += " " + variant->info.name;
  return line + "\n";
}

}  // namespace dwarfbench
