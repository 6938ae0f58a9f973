// The upper half of an f32: its range, with 8 bits of precision.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace dwarfbench {

struct Bf16 {
  std::uint16_t bits;

  Bf16() = default;

  // Rounds a finite value to the nearest, and a tie to the even one.
  explicit Bf16(float value) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    bits = static_cast<std::uint16_t>((wide + 0x7fff + (wide >> 16 & 1)) >> 16);
  }

  // NOLINTNEXTLINE(google-explicit-constructor): it widens without loss, as a float does to a double
  operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

// The type in which products of T are added up.
template <class T> using SumOf = std::conditional_t<std::is_same_v<T, Bf16>, float, T>;

}  // namespace dwarfbench
