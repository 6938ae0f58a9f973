// Single instructions of the special function unit, good to about 22 bits. They flush subnormal numbers to
// zero; intrinsics such as __log2f spend three more instructions on those.
#pragma once

namespace dwarfbench {

#define DWARFBENCH_APPROXIMATION(name, instruction)                \
  __device__ inline float name(float x) {                          \
    float y;                                                       \
    asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); \
    return y;                                                      \
  }

DWARFBENCH_APPROXIMATION(approximate_exp2, "ex2")
DWARFBENCH_APPROXIMATION(approximate_log2, "lg2")
DWARFBENCH_APPROXIMATION(approximate_sqrt, "sqrt")
DWARFBENCH_APPROXIMATION(approximate_reciprocal, "rcp")
DWARFBENCH_APPROXIMATION(approximate_sin, "sin")  // best within [-pi, pi], as is the cosine
DWARFBENCH_APPROXIMATION(approximate_cos, "cos")

#undef DWARFBENCH_APPROXIMATION

}  // namespace dwarfbench
