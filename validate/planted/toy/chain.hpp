// A cycle through 256 KB, a cache line a link, in an order that no prefetcher guesses.
#pragma once

#include "inputs/data/array.hpp"

namespace dwarfbench::toy {

inline constexpr Index links = 2048;
inline constexpr Index link_spacing = 16;

// A linear congruence of full period. Each link holds the place of the next.
inline Array<Index> make_chain() {
  return Array<Index>::from(links * link_spacing,
                            [](Index i) { return (i / link_spacing * 1229 + 1) % links * link_spacing; });
}

}  // namespace dwarfbench::toy
