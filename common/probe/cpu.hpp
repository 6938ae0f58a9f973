// The ceilings of the CPU, measured. A name ends in its unit.
#pragma once

#include "common/base/values.hpp"

namespace dwarfbench {

// read_gb_s, copy_gb_s, triad_gb_s, f32_gflop_s and f64_gflop_s, on the current count of OpenMP threads.
Values cpu_ceilings();

}  // namespace dwarfbench
