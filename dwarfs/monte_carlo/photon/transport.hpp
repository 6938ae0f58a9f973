// One photon's events, as every variant takes them.
// `Math` supplies log2, sqrt, reciprocal and point_on_circle.
#pragma once

#include "dwarfs/monte_carlo/photon/medium.hpp"
#include "dwarfs/monte_carlo/point.hpp"

namespace dwarfbench::photon {

using monte_carlo::Point;

// An event's random bits: Philox's output for the counter (photon's low word, high word, event, 0).
struct Dice {
  std::uint32_t flight;
  std::uint32_t deflection;  // or, at a boundary, reflection
  std::uint32_t azimuth;
  std::uint32_t weight;  // rounds the deposit, and decides the roulette
};

struct Deposit {
  int tally;
  std::uint32_t weight;
};

// Never 0, and 1 only by rounding.
template <class T> DWARFBENCH_HOST_DEVICE T uniform(std::uint32_t bits) {
  return static_cast<T>(bits) * T{0x1p-32} + T{0x1p-33};
}

// The second, if the first is NaN.
template <class T> DWARFBENCH_HOST_DEVICE T lesser(T a, T b) { return a < b ? a : b; }

template <class T, class Math> struct Photon {
  T x, y, z;  // z is the depth within its layer
  T ux, uy, uz;
  std::uint32_t weight;  // 0 once it has ended

  DWARFBENCH_HOST_DEVICE static Photon launched(const Scene<T>& scene) {
    return {0, 0, 0, 0, 0, 1, scene.entering};
  }

  // Flights have no memory, so one that a boundary cuts short is simply drawn again. An approximate logarithm
  // may have either sign near 1.
  DWARFBENCH_HOST_DEVICE static T flight(const Bulk<T>& bulk, const Dice& dice) {
    return bulk.half_path * std::abs(Math::log2(uniform<T>(dice.flight)));
  }

  DWARFBENCH_HOST_DEVICE bool would_leave(const Bulk<T>& bulk, T distance) const {
    const T reached = z + distance * uz;
    return (reached < 0) | (reached > bulk.thickness);
  }

  // It has no branch, so that it vectorizes. The deposit is rounded up or down at random, and so has no bias.
  DWARFBENCH_HOST_DEVICE Deposit collide(const Scene<T>& scene, const Bulk<T>& bulk, T distance,
                                         const Dice& dice) {
    move(distance);
    const auto slice = static_cast<int>(lesser(std::abs(bulk.top + z) * scene.per_spacing, scene.last_slice));
    const auto ring =
        static_cast<int>(lesser(Math::sqrt(x * x + y * y) * scene.per_spacing, scene.last_ring));
    const auto lost =
        static_cast<std::uint32_t>((std::uint64_t{2 * weight} * bulk.absorbed + dice.weight) >> 32);
    weight -= lost;
    scatter(bulk, dice);
    return {total_count + slice * scene.rings + ring, lost};
  }

  // Flies to the boundary ahead, and is reflected or passes it whole, by Fresnel's and Snell's laws.
  template <class Tally>
  DWARFBENCH_HOST_DEVICE void meet_boundary(const Scene<T>& scene, int& layer, const Dice& dice,
                                            Tally& tally) {
    const Medium<T>& medium = scene.media[layer];
    const bool down = uz > 0;
    const T boundary = down ? medium.bulk.thickness : 0;
    move((boundary - z) * Math::reciprocal(uz));
    z = boundary;

    const T ratio = down ? medium.ratio_below : medium.ratio_above;
    const T cosine = std::abs(uz);
    const T square_beyond = (1 - ratio * ratio) + ratio * ratio * cosine * cosine;
    const T cosine_beyond = Math::sqrt(std::abs(square_beyond));
    const T across = (ratio * cosine - cosine_beyond) * Math::reciprocal(ratio * cosine + cosine_beyond);
    const T along = (cosine - ratio * cosine_beyond) * Math::reciprocal(cosine + ratio * cosine_beyond);
    if (square_beyond <= 0 || 2 * uniform<T>(dice.deflection) < across * across + along * along) {
      uz = -uz;
    } else if (down ? layer + 1 == scene.layers : layer == 0) {
      end_in(down ? transmitted : reflected, tally);
    } else {
      layer += down ? 1 : -1;
      z = down ? 0 : scene.media[layer].bulk.thickness;
      ux *= ratio;
      uy *= ratio;
      uz = down ? cosine_beyond : -cosine_beyond;
    }
  }

  // Whether judge() has anything to do, after that many events.
  DWARFBENCH_HOST_DEVICE bool is_spent(std::uint32_t events) const {
    return (weight < roulette_weight) | (events == most_events);
  }

  template <class Tally>
  DWARFBENCH_HOST_DEVICE void judge(std::uint32_t events, const Dice& dice, Tally& tally) {
    if (weight == 0) return;
    if (events == most_events) {
      end_in(unfinished, tally);
    } else if (dice.weight % roulette_odds != 0) {
      end_in(roulette_lost, tally);
    } else {
      tally.add({roulette_gained, (roulette_odds - 1) * weight});
      weight *= roulette_odds;
    }
  }

 private:
  DWARFBENCH_HOST_DEVICE void move(T distance) {
    x += distance * ux;
    y += distance * uy;
    z += distance * uz;
  }

  // Henyey and Greenstein's distribution, solved for 1 - cos so that nothing cancels at any g. The new
  // direction is drawn around the z axis, and turned by the rotation that takes the axis to the old one.
  DWARFBENCH_HOST_DEVICE void scatter(const Bulk<T>& bulk, const Dice& dice) {
    const T chance = uniform<T>(dice.deflection);
    const T t = bulk.isotropy + (2 - 2 * bulk.isotropy) * chance;
    const T narrowing = bulk.isotropy * Math::reciprocal(t);
    const T versine = (1 - chance) * (2 - bulk.isotropy + t) * narrowing * narrowing;
    const T cosine = bulk.sense * (1 - versine);
    const T sine = Math::sqrt(std::abs(versine * (2 - versine)));

    const Point<T> around =
        Math::point_on_circle(static_cast<T>(static_cast<std::int32_t>(dice.azimuth)), T{0x1p-32});
    const T overlap = sine * (ux * around.x + uy * around.y);
    const T kept = cosine - overlap * Math::reciprocal(1 + std::abs(uz));
    ux = sine * around.x + kept * ux;
    uy = sine * around.y + kept * uy;
    uz = cosine * uz - std::copysign(T{1}, uz) * overlap;
  }

  template <class Tally> DWARFBENCH_HOST_DEVICE void end_in(Total total, Tally& tally) {
    tally.add({total, weight});
    weight = 0;
  }
};

}  // namespace dwarfbench::photon
