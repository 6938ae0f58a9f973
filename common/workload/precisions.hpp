// Words for a variant that has only some of its workload's precisions.
#pragma once

#include "common/base/text.hpp"
#include "common/workload/variant.hpp"

namespace dwarfbench {

inline std::string precisions_of(const VariantEntry& variant) {
  std::vector<std::string> names;
  names.reserve(variant.factories.size());
  for (const auto& [name, factory] : variant.factories) names.push_back(name);
  return join(names, ", ");
}

inline std::string why_not_in(const VariantEntry& variant, std::string_view precision) {
  return cat("not written for ", precision, ", but for ", precisions_of(variant));
}

}  // namespace dwarfbench
