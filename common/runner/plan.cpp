#include "common/runner/plan.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "common/base/console.hpp"
#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/mpi/collectives.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/readers/load.hpp"
#include "inputs/readers/read.hpp"

namespace dwarfbench {
namespace {

using Names = std::vector<std::string>;
using Workloads = std::vector<const Workload*>;

bool contains(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

void add_once(Names& names, const std::string& name) {
  if (!contains(names, name)) names.push_back(name);
}

bool matches(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

// The values of each --set key, as typed.
using Sweeps = std::vector<std::pair<std::string, Names>>;

Sweeps read_sweeps(const Names& settings, const Workloads& workloads) {
  Names known;
  for (const Workload* workload : workloads) {
    for (const Param& param : workload->info.params) add_once(known, param.name);
  }
  Sweeps sweeps;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError(cat("--set takes KEY=VALUE, not '", setting, "'"));
    const std::string key = setting.substr(0, equals);
    if (!contains(known, key)) throw InputError(unknown_name("parameter", key, known));
    if (std::ranges::find(sweeps, key, &Sweeps::value_type::first) != sweeps.end()) {
      throw InputError(cat("--set gives ", key, " twice; for a sweep, write ", key, "=A,B"));
    }
    sweeps.emplace_back(key, split(setting.substr(equals + 1), ','));
  }
  return sweeps;
}

// The product of the sweeps that this workload has parameters for.
std::vector<Values> combinations(const Sweeps& sweeps, const Workload& workload) {
  std::vector<Values> all(1);
  for (const auto& [key, texts] : sweeps) {
    const Param* param = find_param(workload.info.params, key);
    if (param == nullptr) continue;
    std::vector<Values> extended;
    for (const Values& before : all) {
      for (const std::string& text : texts) extended.emplace_back(before).set(key, param->parse(text));
    }
    all = std::move(extended);
  }
  return all;
}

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

void check_globs_and_precisions(const Selection& selection, const Workloads& workloads) {
  Names variants;
  Names precisions;
  for (const Workload* workload : workloads) {
    for (const VariantEntry* variant : workload->variants()) add_once(variants, variant->info.name);
    for (const std::string& precision : workload->precision_names()) add_once(precisions, precision);
  }
  for (const std::string& glob : selection.variants) {
    const auto matched = [&](const std::string& name) { return matches(glob, name); };
    if (std::ranges::none_of(variants, matched)) throw InputError(unknown_name("variant", glob, variants));
  }
  for (const std::string& precision : selection.precisions) {
    if (!contains(precisions, precision)) throw InputError(unknown_name("precision", precision, precisions));
  }
}

bool is_distributed(const VariantEntry* variant) { return variant->role == Role::distributed; }

// Without --scaling, a distributed variant runs on one rank, and only where it is asked for by name.
std::vector<const VariantEntry*> select_variants(const Selection& selection, const Workload& workload) {
  std::vector<const VariantEntry*> variants = workload.variants();
  const bool is_named = contains(selection.names, workload.name) ||
                        contains(selection.names, cat(workload.info.dwarf, "/", workload.name));
  const bool asked_for =
      !selection.variants.empty() || (is_named && std::ranges::all_of(variants, is_distributed));
  if (!selection.scaling.empty() && is_named && std::ranges::none_of(variants, is_distributed))
    warn(cat(workload.name, " is left out: it has no distributed variant"));
  std::erase_if(variants, [&](const VariantEntry* variant) {
    const auto names_it = [&](const std::string& glob) { return matches(glob, variant->info.name); };
    const bool fits =
        selection.scaling.empty() ? !is_distributed(variant) || asked_for : is_distributed(variant);
    return !fits || (!selection.backend.empty() && selection.backend != name_of(variant->backend)) ||
           (!selection.variants.empty() && std::ranges::none_of(selection.variants, names_it));
  });
  return variants;
}

void check_scaling(const Selection& selection) {
  if (selection.grow > 0 && selection.scaling != "weak") throw InputError("--grow needs --scaling weak");
  if (selection.scaling == "weak" && !selection.inputs.empty())
    throw InputError("--scaling weak grows a generated case, and a file cannot grow: use --scaling strong");
}

Names select_precisions(const Selection& selection, const Workload& workload) {
  const Names offered = workload.precision_names();
  if (selection.precisions.empty()) return {offered.front()};
  Names chosen = selection.precisions;
  std::erase_if(chosen, [&](const std::string& precision) { return !contains(offered, precision); });
  if (chosen.empty()) warn(cat(workload.name, " is left out: its precisions are ", join(offered, ", ")));
  return chosen;
}

class Planner {
 public:
  explicit Planner(const Selection& selection)
      : selection_(selection), workloads_(select_workloads(selection.names)) {}

  std::vector<PlannedCase> plan() {
    check_scaling(selection_);
    check_globs_and_precisions(selection_, workloads_);
    const Sweeps sweeps = read_sweeps(selection_.settings, workloads_);
    if (!selection_.format.empty() && selection_.inputs.empty()) throw InputError("--format needs --input");

    for (const Workload* workload : workloads_) {
      const auto variants = select_variants(selection_, *workload);
      if (variants.empty()) continue;
      for (const std::string& precision : select_precisions(selection_, *workload)) {
        std::vector<Names> groups;
        selection_.group->together([&] { groups = group_files(selection_, *workload); });
        for (const Names& files : groups) {
          for (const Values& given : combinations(sweeps, *workload))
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
  Workloads workloads_;
  std::vector<PlannedCase> cases_;
  std::set<std::string> seen_;
  std::set<std::string> used_keys_;
  std::map<std::string, std::string> why_ignored_;
  std::map<std::string, std::string> file_digests_;
};

}  // namespace

Workloads select_workloads(const Names& names) {
  Workloads all = all_workloads();
  if (names.empty()) return all;
  Workloads chosen;
  for (const std::string& name : names) {
    Names known;
    bool found = false;
    for (const Workload* workload : all) {
      const std::string& dwarf = workload->info.dwarf;
      add_once(known, dwarf);
      add_once(known, workload->name);
      if (name != dwarf && name != workload->name && name != cat(dwarf, "/", workload->name)) continue;
      found = true;
      if (std::ranges::find(chosen, workload) == chosen.end()) chosen.push_back(workload);
    }
    if (std::error_code ignored; !found && std::filesystem::is_regular_file(name, ignored)) {
      throw InputError(cat(name, " is a file: each one needs its own --input"));
    }
    if (!found) throw InputError(unknown_name("dwarf or workload", name, known));
  }
  return chosen;
}

bool may_use_gpu(const Selection& selection) {
  const auto on_gpu = [](const VariantEntry* variant) { return variant->backend == Backend::cuda; };
  const Selection sides{
      .variants = selection.variants, .backend = selection.backend, .scaling = selection.scaling};
  return std::ranges::any_of(all_workloads(), [&](const Workload* workload) {
    return std::ranges::any_of(select_variants(sides, *workload), on_gpu);
  });
}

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

}  // namespace dwarfbench
