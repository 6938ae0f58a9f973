// The ceilings of the current GPU, measured. A name ends in its unit: gb_s, gflop_s or us.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace dwarfbench {

// Not `Values`, whose std::variant is beyond CUDA 12.2.
using GpuCeilings = std::vector<std::pair<std::string_view, double>>;

// The CPU's five; the tensor rates that the card has; transfers; and the cost of a launch.
GpuCeilings gpu_ceilings();

// A part of those: the peak rates of the FMA units, and of the tensor cores from sm_80 on.
void add_arithmetic_ceilings(GpuCeilings& ceilings);

}  // namespace dwarfbench
