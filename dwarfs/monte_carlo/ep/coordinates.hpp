// The NAS generator in integers, with no conversion to floating point.
#pragma once

#include <cstring>

#include "inputs/generators/nas.hpp"

namespace dwarfbench::ep {

// The state is the top of a double's fraction, under the exponent of 2. A product moves bits only upwards,
// so the exponent does not disturb the next state.
class Coordinates {
 public:
  Coordinates() = default;
  DWARFBENCH_HOST_DEVICE explicit Coordinates(NasRandom start)
      : bits_(start.state << (52 - NasRandom::bits)) {}

  // 2 r - 1 for the next number r, exactly; or for a later one, given its NasRandom::leap().
  DWARFBENCH_HOST_DEVICE double next(std::uint64_t leap = NasRandom::multiplier) {
    constexpr std::uint64_t fraction = (std::uint64_t{1} << 52) - 1;
    constexpr std::uint64_t two = std::uint64_t{1} << 62;
    bits_ = (bits_ * leap & fraction) | two;
    double two_to_four = 0;
    std::memcpy(&two_to_four, &bits_, sizeof bits_);
    return two_to_four - 3;
  }

 private:
  std::uint64_t bits_;
};

}  // namespace dwarfbench::ep
