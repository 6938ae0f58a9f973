#include "common/runner/selection.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "common/base/console.hpp"
#include "common/base/text.hpp"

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

Sweeps read_sweeps(const Names& settings) {
  Sweeps sweeps;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError(cat("--set takes KEY=VALUE, not '", setting, "'"));
    const std::string key = setting.substr(0, equals);
    if (std::ranges::find(sweeps, key, &Sweeps::value_type::first) != sweeps.end()) {
      throw InputError(cat("--set gives ", key, " twice; for a sweep, write ", key, "=A,B"));
    }
    sweeps.emplace_back(key, split(setting.substr(equals + 1), ','));
  }
  return sweeps;
}

void check_keys(const Selection& selection, const Workloads& workloads) {
  Names known;
  for (const Workload* workload : workloads) {
    for (const Param& param : workload->info.params) add_once(known, param.name);
  }
  for (const auto& [key, texts] : read_sweeps(selection.settings)) {
    if (!contains(known, key)) throw InputError(unknown_name("parameter", key, known));
  }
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

void check_scaling(const Selection& selection) {
  if (selection.grow > 0 && selection.scaling != "weak") throw InputError("--grow needs --scaling weak");
  if (selection.scaling == "weak" && !selection.inputs.empty())
    throw InputError("--scaling weak grows a generated case, and a file cannot grow: use --scaling strong");
}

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

void check_selection(const Selection& selection, const Workloads& workloads) {
  check_scaling(selection);
  check_globs_and_precisions(selection, workloads);
  check_keys(selection, workloads);
  if (!selection.format.empty() && selection.inputs.empty()) throw InputError("--format needs --input");
}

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

Names select_precisions(const Selection& selection, const Workload& workload) {
  const Names offered = workload.precision_names();
  if (selection.precisions.empty()) return {offered.front()};
  Names chosen = selection.precisions;
  std::erase_if(chosen, [&](const std::string& precision) { return !contains(offered, precision); });
  if (chosen.empty()) warn(cat(workload.name, " is left out: its precisions are ", join(offered, ", ")));
  return chosen;
}

std::vector<Values> select_settings(const Selection& selection, const Workload& workload) {
  std::vector<Values> all(1);
  for (const auto& [key, texts] : read_sweeps(selection.settings)) {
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

}  // namespace dwarfbench
