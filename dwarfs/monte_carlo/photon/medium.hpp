// The tissue as the variants want it: in their precision, with all that can be worked out beforehand.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dwarfs/monte_carlo/photon/photon.hpp"

namespace dwarfbench::photon {

// What a collision needs to know of its layer.
template <class T> struct Bulk {
  T half_path;  // a photon flies this far, or further, half of the time
  T top;
  T thickness;
  T isotropy;              // 1 - |g|, which keeps its digits as g nears 1 or -1
  T sense;                 // the sign of g
  std::uint32_t absorbed;  // mu_a / (mu_a + mu_s), in units of 2^-31
};

template <class T> struct Medium {
  Bulk<T> bulk;
  T ratio_above;  // this layer's refractive index over its neighbour's
  T ratio_below;
};

// Every collision in a clear layer is put off beyond its boundary, and would change nothing anyway.
template <class T> Bulk<T> bulk_of(const Layer& layer, double top) {
  const double mu_t = std::max(layer.mu_a + layer.mu_s, 1e-30);
  const double g = layer.mu_s > 0 ? layer.g : 1;
  return {.half_path = static_cast<T>(std::numbers::ln2 / mu_t),
          .top = static_cast<T>(top),
          .thickness = static_cast<T>(layer.thickness),
          .isotropy = static_cast<T>(1 - std::abs(g)),
          .sense = static_cast<T>(g < 0 ? -1 : 1),
          .absorbed = static_cast<std::uint32_t>(std::llround(layer.mu_a / mu_t * 0x1p31))};
}

template <class T> std::vector<Medium<T>> media_of(const Tissue& tissue) {
  const std::vector<Layer>& layers = tissue.layers;
  std::vector<Medium<T>> media(layers.size());
  double top = 0;
  for (std::size_t i = 0; i < layers.size(); top += layers[i++].thickness) {
    const double above = i > 0 ? layers[i - 1].index : tissue.index_above;
    const double below = i + 1 < layers.size() ? layers[i + 1].index : tissue.index_below;
    media[i] = {bulk_of<T>(layers[i], top), static_cast<T>(layers[i].index / above),
                static_cast<T>(layers[i].index / below)};
  }
  return media;
}

// All that a variant needs to follow any photon.
template <class T> struct Scene : Experiment {
  Scene() = default;
  Scene(const Experiment& experiment, const Tissue& tissue, const Medium<T>* media)
      : Experiment(experiment),
        media(media),
        seed(tissue.seed),
        per_spacing(static_cast<T>(1 / spacing)),
        last_slice(static_cast<T>(slices - 1)),
        last_ring(static_cast<T>(rings - 1)) {
    const double inside = tissue.layers.front().index;
    const double amplitude = (inside - tissue.index_above) / (inside + tissue.index_above);
    entering = static_cast<std::uint32_t>(std::llround((1 - amplitude * amplitude) * full_weight));
  }

  // The beam meets the surface square on, so every photon leaves the same weight there.
  DWARFBENCH_HOST_DEVICE Index specular_weight() const { return photons * (full_weight - entering); }

  const Medium<T>* media;
  std::uint64_t seed;
  std::uint32_t entering;  // a photon's weight below the surface
  T per_spacing;
  T last_slice;
  T last_ring;
};

}  // namespace dwarfbench::photon
