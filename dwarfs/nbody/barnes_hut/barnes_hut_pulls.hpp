// The check's own walks: the sum that the opening test defines for each body, and what bounds its errors.
#pragma once

#include "dwarfs/nbody/barnes_hut/barnes_hut.hpp"
#include "dwarfs/nbody/barnes_hut/barnes_hut_octree.hpp"

namespace dwarfbench::barnes_hut {

struct Pull {
  Vec3<double> acceleration{};
  double terms = 0;
  double magnitude = 0;  // at least the sum of the terms' sizes
  double stiffness = 0;  // the sum of mass / distance^3
  double doubt = 0;      // from the rounding of centres, and from opening tests that rounding could turn
  double nearest_squared = std::numeric_limits<double>::infinity();  // softened

  void operator+=(const Pull& other);
};

struct BoundedPull : Pull {
  double truncation = 0;  // the most that taking cells whole can have moved it from the direct sum
};

// Allows for the rounding of a variant in T.
template <class T> class Pulls {
 public:
  Pulls(const TreeSimulation& simulation, const Vectors& position, const std::vector<double>& mass);

  Array<Pull> on_all() const;  // in the order of the input

  // Up to `most` bodies, spread evenly through the tree, and so through the system.
  struct Sampled {
    Index body;
    BoundedPull pull;
  };
  std::vector<Sampled> on_a_sample(Index most) const;

 private:
  // A body opens the cell from nearer than `radius`, but within `margin` of that a variant may do either.
  struct Threshold {
    double radius;
    double margin;
  };

  template <class Unit> class Party;

  Threshold threshold(const Octree::Cell& cell) const;
  double doubt_per_weight(const Octree::Cell& cell) const;
  BoundedPull whole(const Octree::Cell& cell, Vec3<double> target) const;
  [[gnu::noinline]] BoundedPull of(const Octree::Cell& cell, Index place) const;

  Octree tree_;
  double theta_;
  double softening_squared_;
};

}  // namespace dwarfbench::barnes_hut
