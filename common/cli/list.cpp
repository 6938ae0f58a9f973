#include "common/base/console.hpp"
#include "common/base/text.hpp"
#include "common/cli/commands.hpp"
#include "common/results/columns.hpp"
#include "common/results/json.hpp"
#include "common/workload/precisions.hpp"

namespace dwarfbench {
namespace {

Json variant_json(const VariantEntry& variant) {
  Json tunables = Json::object();
  for (const Tunable& tunable : variant.info.tunables) tunables[tunable.name] = tunable.values;
  return {{"name", variant.info.name},
          {"backend", name_of(variant.backend)},
          {"role", name_of(variant.role)},
          {"idea", variant.info.idea},
          {"techniques", technique_names(variant)},
          {"precisions", precisions_of(variant)},
          {"kernels", variant.info.kernels},
          {"tunables", tunables},
          {"source", encode(variant.source)},
          {"left_out", encode(variant.left_out)}};
}

// `params` maps each name to its value in the `medium` size.
Json workload_json(const Workload& workload) {
  const Values medium = parse_settings(workload.info.params, workload.info.sizes.medium);
  Json params = Json::object();
  for (const Param& param : workload.info.params) {
    params[param.name] = encode(medium.has(param.name) ? *medium.find(param.name) : param.fallback);
  }
  Json sizes = Json::object();
  for (const std::string& size : size_names) sizes[size] = encode(workload.resolve(size, {}, false));
  Json variants = Json::array();
  for (const VariantEntry* variant : workload.variants()) variants.push_back(variant_json(*variant));
  return {{"workload", workload.name},
          {"dwarf", workload.info.dwarf},
          {"about", workload.info.about},
          {"precisions", workload.precision_names()},
          {"params", params},
          {"sizes", sizes},
          {"variants", variants}};
}

std::string param_help(const Param& param) {
  std::string help = param.help;
  if (!param.choices.empty()) help += ": " + join(param.choices, ", ");
  if (!param.only_with.empty()) help += cat(" (with ", param.only_with, ")");
  return help;
}

std::string workload_text(const Workload& workload, bool in_detail) {
  Columns rows("ll");
  for (const VariantEntry* variant : workload.variants()) {
    const bool has_all = variant->factories.size() == workload.precisions.size();
    const std::string only = has_all ? "" : cat(" (", join(precisions_of(*variant), ", "), ")");
    rows.add({variant->info.name,
              variant->left_out.empty() ? variant->info.idea + only : cat("(", variant->left_out, ")")});
  }
  if (in_detail) {
    for (const Param& param : workload.info.params)
      rows.add({"--set " + param.name, param_help(param)}, Colour::dim);
    for (const std::string& size : size_names) {
      rows.add({"--size " + size, workload.resolve(size, {}, false).to_string()}, Colour::dim);
    }
  }
  return cat(coloured(cat(workload.info.dwarf, "/", workload.name), Colour::bold), " (",
             join(workload.precision_names(), ", "), "): ", workload.info.about, "\n", rows.text(false));
}

}  // namespace

void list_command(const std::vector<std::string>& names, bool as_json) {
  Json array = Json::array();
  std::vector<std::string> texts;
  for (const Workload* workload : select_workloads(names)) {
    array.push_back(workload_json(*workload));
    texts.push_back(workload_text(*workload, !names.empty()));
  }
  print(as_json ? json_text(array, 2) + "\n" : join(texts, "\n"));
}

}  // namespace dwarfbench
