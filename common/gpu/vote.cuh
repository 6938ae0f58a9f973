#pragma once

namespace dwarfbench {

// The lanes that agree with this one on whether `value` has the bit in `mask`. Every lane must take part.
// Written in C++, this takes about twice the instructions.
__device__ inline unsigned lanes_that_agree(unsigned value, unsigned mask) {
  unsigned lanes = 0;
  asm volatile(
      "{ .reg .pred is_set;\n"
      "  and.b32 %0, %1, %2;\n"
      "  setp.ne.u32 is_set, %0, 0;\n"
      "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;\n"
      "  @!is_set not.b32 %0, %0; }"
      : "=r"(lanes)
      : "r"(value), "r"(mask));
  return lanes;
}

}  // namespace dwarfbench
