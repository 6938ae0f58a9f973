// Light in layered tissue, by following packets of photons (Wang, Jacques and Zheng's MCML).
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "common/workload/variant.hpp"

namespace dwarfbench::photon {

// Weights are whole numbers of 1 / full_weight of a photon. Their sums are exact, in any order.
inline constexpr std::uint32_t full_weight = 1 << 24;
inline constexpr Index most_photons = 500'000'000'000;
static_assert(most_photons < std::numeric_limits<Index>::max() / full_weight, "a tally would overflow");

// A photon that is lighter than this survives one time in `roulette_odds`, that many times heavier.
inline constexpr std::uint32_t roulette_weight = full_weight / 10000;
inline constexpr std::uint32_t roulette_odds = 10;

// An event is a collision, or a meeting with a boundary. A photon is given up after this many.
inline constexpr std::uint32_t most_events = 1 << 20;

// Lengths are in cm, and coefficients in 1/cm.
struct Layer {
  double mu_a;
  double mu_s;
  double g;
  double thickness;
  double index;
};

struct Tissue {
  std::vector<Layer> layers;  // from the top
  double index_above;
  double index_below;
  std::uint64_t seed;
};

// The tallies start with these totals, and go on with the cells of the absorption map.
enum Total { specular, reflected, transmitted, unfinished, roulette_lost, roulette_gained, total_count };

struct Experiment {
  Index photons;
  int layers;
  int slices;  // of the map, by depth; the last takes all that is deeper
  int rings;   // likewise, by distance from the beam
  double spacing;

  DWARFBENCH_HOST_DEVICE int cells() const { return slices * rings; }
  DWARFBENCH_HOST_DEVICE int tallies() const { return total_count + cells(); }
};

struct Tallies {
  int slices;
  int rings;
  Array<Index> weights;

  const Index* map() const { return weights.data() + total_count; }
  std::vector<ArrayRef> arrays() {
    return {{"totals", weights.data(), {total_count}},
            {"absorption", &weights[total_count], {slices, rings}}};
  }
};

struct PhotonTransport {
  static constexpr const char* name = "photon";
  using Precisions = Types<float, double>;
  template <class T> using Shape = Experiment;
  template <class T> using Operands = Tissue;
  template <class T> using Output = Tallies;
};

}  // namespace dwarfbench::photon
