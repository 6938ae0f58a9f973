#include "dwarfs/monte_carlo/photon/photon_analog.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "common/workload/salt.hpp"

namespace dwarfbench::photon {
namespace {

constexpr Index batch_photons = 256;  // share a generator
constexpr Index least_photons = 16384;
constexpr Index event_budget = Index{1} << 26;

// Fresnel's equations for unpolarized light, in terms of the two angles.
double reflected_share(double incidence, double refraction, double from, double to) {
  if (incidence < 1e-6) return std::pow((from - to) / (from + to), 2);
  const double across = std::sin(incidence - refraction) / std::sin(incidence + refraction);
  const double along = std::tan(incidence - refraction) / std::tan(incidence + refraction);
  return (across * across + along * along) / 2;
}

std::mt19937_64 generator_for(std::uint64_t seed, std::uint64_t batch) {
  std::seed_seq seeds{seed, seed >> 32, check_salt, check_salt >> 32, batch};
  return std::mt19937_64(seeds);
}

// A photon keeps its direction as two angles: one to the axis, which points down, and one around it.
class Walker {
 public:
  Walker(const Experiment& experiment, const Tissue& tissue, Index batch)
      : experiment_(experiment), tissue_(tissue), generator_(generator_for(tissue.seed, batch)) {}

  Index events = 0;

  // Returns the tally that the photon ends in.
  int follow_one() {
    if (uniform() < specular_share(tissue_)) return specular;
    x_ = y_ = z_ = top_ = sine_ = north_ = 0;
    cosine_ = east_ = 1;
    layer_ = 0;
    for (std::uint32_t event = 0; event < most_events; ++event) {
      ++events;
      const Layer& layer = tissue_.layers[layer_];
      const double mu_t = layer.mu_a + layer.mu_s;
      const double optical_depth = -std::log(uniform());
      const double to_boundary = (cosine_ > 0 ? layer.thickness - z_ : z_) / std::abs(cosine_);
      if (optical_depth < mu_t * to_boundary) {
        move(optical_depth / mu_t);
        if (uniform() * mu_t < layer.mu_a) return total_count + cell();
        scatter(layer.g);
      } else {
        move(to_boundary);
        meet_boundary();
        if (layer_ < 0) return reflected;
        if (layer_ == experiment_.layers) return transmitted;
      }
    }
    return unfinished;
  }

 private:
  double uniform() { return (static_cast<double>(generator_() >> 12) + 0.5) * 0x1p-52; }

  void move(double distance) {
    x_ += distance * sine_ * east_;
    y_ += distance * sine_ * north_;
    z_ += distance * cosine_;
  }

  int cell() const {
    const auto bin = [&](double position, int bins) {
      return static_cast<int>(std::fmin(std::fmax(position / experiment_.spacing, 0), bins - 1));
    };
    return bin(top_ + z_, experiment_.slices) * experiment_.rings +
           bin(std::hypot(x_, y_), experiment_.rings);
  }

  // The inverse of Henyey and Greenstein's distribution, which cancels away near g = 0.
  double cosine_of_deflection(double g) {
    const double s = 2 * uniform() - 1;
    if (std::abs(g) < 1e-6) return s;
    const double ratio = (1 - g * g) / (1 + g * s);
    return std::clamp((1 + g * g - ratio * ratio) / (2 * g), -1.0, 1.0);
  }

  // By the spherical triangle of the axis, the old direction and the new.
  void scatter(double g) {
    const double forward = cosine_of_deflection(g);
    const double aside = std::sqrt(1 - forward * forward);
    const double azimuth = 2 * std::numbers::pi * uniform();
    const double in_plane = aside * std::cos(azimuth);
    const double across = aside * std::sin(azimuth);
    const double outward = sine_ * forward + cosine_ * in_plane;
    cosine_ = cosine_ * forward - sine_ * in_plane;
    sine_ = std::sqrt(outward * outward + across * across);
    if (sine_ == 0) return;
    const double east = (east_ * outward - north_ * across) / sine_;
    north_ = (north_ * outward + east_ * across) / sine_;
    east_ = east;
  }

  double index_of(int layer) const {
    if (layer < 0) return tissue_.index_above;
    return layer < experiment_.layers ? tissue_.layers[layer].index : tissue_.index_below;
  }

  void meet_boundary() {
    const bool down = cosine_ > 0;
    const int beyond = down ? layer_ + 1 : layer_ - 1;
    const double from = index_of(layer_);
    const double to = index_of(beyond);
    const double sine_beyond = sine_ * from / to;
    const double incidence = std::atan2(sine_, std::abs(cosine_));
    if (sine_beyond >= 1 || uniform() < reflected_share(incidence, std::asin(sine_beyond), from, to)) {
      z_ = down ? tissue_.layers[layer_].thickness : 0;
      cosine_ = -cosine_;
      return;
    }
    sine_ = sine_beyond;
    cosine_ = std::copysign(std::sqrt(1 - sine_ * sine_), cosine_);
    z_ = down || beyond < 0 ? 0 : tissue_.layers[beyond].thickness;
    top_ += down ? tissue_.layers[layer_].thickness : -z_;
    layer_ = beyond;
  }

  const Experiment& experiment_;
  const Tissue& tissue_;
  std::mt19937_64 generator_;
  int layer_ = 0;
  double top_ = 0;  // the layer's depth, from which z is measured
  double x_ = 0, y_ = 0, z_ = 0;
  double cosine_ = 1, sine_ = 0;
  double east_ = 1, north_ = 0;
};

// Returns how many events that took.
Index follow_batches(const Experiment& experiment, const Tissue& tissue, Range batches, Index* counts) {
  Index events = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : events)
  for (Index batch = batches.begin; batch < batches.end; ++batch) {
    Walker walker(experiment, tissue, batch);
    int fates[batch_photons];
    for (int& fate : fates) fate = walker.follow_one();
    events += walker.events;
#pragma omp critical(photon_fates)
    for (const int fate : fates) ++counts[fate];
  }
  return events;
}

}  // namespace

double specular_share(const Tissue& tissue) {
  return reflected_share(0, 0, tissue.index_above, tissue.layers.front().index);
}

Fates follow_whole_photons(const Experiment& experiment, const Tissue& tissue) {
  // A pilot finds what a batch costs. Its photons are left out, since they chose the size of the sample.
  constexpr Index pilot = 4;
  std::vector<Index> ignored(experiment.tallies());
  const Index batch_events = 1 + follow_batches(experiment, tissue, {0, pilot}, ignored.data()) / pilot;
  const Index affordable = std::max(pilot, event_budget / std::max(batch_events, 4 * batch_photons));
  const Index batches =
      std::min(affordable, ceil_div(std::max(experiment.photons, least_photons), batch_photons));

  Fates fates{batches * batch_photons, std::vector<Index>(experiment.tallies())};
  follow_batches(experiment, tissue, {pilot, pilot + batches}, fates.counts.data());
  return fates;
}

}  // namespace dwarfbench::photon
