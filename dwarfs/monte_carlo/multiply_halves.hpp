// The low halves of 64-bit lanes times a 32-bit factor. x86 has an instruction for it, which compilers miss.
#pragma once

#include <cstdint>

#include "common/cpu/simd.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace dwarfbench::monte_carlo {

template <int Bytes> using WideLanes = Simd<std::uint64_t, VectorUnit<Bytes, 0>>;

// Vectors go by reference, since instruction sets differ in how they pass them by value.
inline void multiply_low_halves(const WideLanes<16>& a, std::uint32_t b, WideLanes<16>& product) {
#ifdef __x86_64__
  product =
      WideLanes<16>(_mm_mul_epu32(__m128i(a), _mm_set1_epi64x(b)));  // NOLINT(portability-simd-intrinsics)
#else
  product = (a & 0xffffffff) * b;
#endif
}

#ifdef __x86_64__
[[gnu::target("avx2")]] inline void multiply_low_halves(const WideLanes<32>& a, std::uint32_t b,
                                                        WideLanes<32>& product) {
  product = WideLanes<32>(
      _mm256_mul_epu32(__m256i(a), _mm256_set1_epi64x(b)));  // NOLINT(portability-simd-intrinsics)
}

// The unmasked intrinsic draws a false warning from GCC 12.
[[gnu::target("avx512f")]] inline void multiply_low_halves(const WideLanes<64>& a, std::uint32_t b,
                                                           WideLanes<64>& product) {
  product = WideLanes<64>(_mm512_maskz_mul_epu32(0xff, __m512i(a), _mm512_set1_epi64(b)));
}
#endif

}  // namespace dwarfbench::monte_carlo
