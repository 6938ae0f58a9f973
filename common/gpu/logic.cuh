#pragma once

namespace dwarfbench {

// (bits & kept) | added, in one instruction. Written in C++ with two constants, it takes two.
__device__ inline unsigned and_then_or(unsigned bits, unsigned kept, unsigned added) {
  unsigned result = 0;
  asm("lop3.b32 %0, %1, %2, %3, 0xea;" : "=r"(result) : "r"(bits), "r"(kept), "r"(added));
  return result;
}

}  // namespace dwarfbench
