#include "common/results/limit.hpp"

#include <algorithm>

#include "common/base/text.hpp"

namespace dwarfbench {

std::optional<Limit> limit_of(const Work& work, double run_s, const Values& ceilings,
                              std::string_view precision, ComputeUnit unit) {
  const auto ceiling = [&](const std::string& name) {
    return ceilings.has(name) ? 1e9 * ceilings.real(name) : 0.0;
  };

  const double bandwidth = std::max({ceiling("read_gb_s"), ceiling("copy_gb_s"), ceiling("triad_gb_s")});
  double peak = ceiling(cat(precision == "bf16" ? "f32" : precision, "_gflop_s"));  // FMA units widen bf16
  if (unit == ComputeUnit::tensor || (unit == ComputeUnit::tensor_in_f64 && precision != "f32")) {
    peak = std::max(peak, ceiling(cat("tensor_", precision == "f32" ? "tf32" : precision, "_gflop_s")));
  }
  if (work.flops == 0 && work.bytes == 0) return std::nullopt;
  if (bandwidth == 0 || (peak == 0 && work.flops > 0)) return std::nullopt;

  const double memory_s = work.bytes / bandwidth;
  const double compute_s = work.flops > 0 ? work.flops / peak : 0;
  return Limit{std::max(memory_s, compute_s) / run_s, compute_s > memory_s ? "compute" : "memory"};
}

void set_limit(Record& record, const VariantEntry& variant) {
  if (!record.time || !record.work) return;
  const Ceilings& ceilings = record.machine.ceilings;
  record.limit = limit_of(*record.work, record.time->run_s,
                          variant.backend == Backend::cpu ? ceilings.cpu : ceilings.gpu, record.precision,
                          variant.info.unit);
  if (!record.limit || record.limit->fraction <= 1) return;

  std::string why = variant.info.beats_model;
  if (why.empty() && record.machine.cache_policy == "warm") why = "the caches were warm";
  if (why.empty()) why = "the machine did better here than while its ceilings were measured";
  record.notes.push_back("past the limit, because " + why);
}

}  // namespace dwarfbench
