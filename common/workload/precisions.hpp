// A variant's precisions, which may be only some of its workload's.
#pragma once

#include "common/base/text.hpp"
#include "common/workload/variant.hpp"

namespace dwarfbench {

// Of a library's two routines, the one for T.
template <class T> constexpr auto routine_for(auto in_f32, auto in_f64) {
  if constexpr (std::is_same_v<T, float>) {
    return in_f32;
  } else {
    return in_f64;
  }
}

inline std::vector<std::string> precisions_of(const VariantEntry& variant) {
  std::vector<std::string> names;
  names.reserve(variant.factories.size());
  for (const auto& [name, factory] : variant.factories) names.push_back(name);
  return names;
}

inline std::string why_not_in(const VariantEntry& variant, std::string_view precision) {
  return cat("not written for ", precision, ", but for ", join(precisions_of(variant), ", "));
}

}  // namespace dwarfbench
