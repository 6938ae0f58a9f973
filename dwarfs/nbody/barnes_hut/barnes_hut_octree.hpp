// The check's own octree, in f64. It is made from the top down, by the definition.
#pragma once

#include <atomic>

#include "dwarfs/nbody/field.hpp"

namespace dwarfbench::barnes_hut {

class Octree {
 public:
  struct Body {
    Vec3<double> position;
    double mass;
    Index index;  // in the input
  };

  // A cell of side 0 is a point, and holds one body or several that coincide. The cell of bodies on both
  // sides of zero has an infinite side.
  struct Cell {
    Vec3<double> centre;  // of mass
    double mass;
    double side;
    double offset;  // of the centre from the cube's middle
    double blur;    // how far a variant's rounding can move the centre
    int children;
    int first_child;
    Range bodies;
    double spread;  // the sum of each body's mass times its squared distance from the centre
    double reach;   // the largest such distance
  };

  // The roundings that a variant may make in a cell's mass, and in its centre as a share of its side.
  static constexpr double roundings = 96;

  // `rounding` is the relative error of one of them.
  Octree(const nbody::Vectors& position, const std::vector<double>& mass, double rounding);

  const Cell& cell(int index) const { return cells_[index]; }  // the root is 0
  const Array<Body>& bodies() const { return bodies_; }        // those of a cell are neighbours here

  double distance_from_middle(const Cell& cell, Vec3<double> point) const;

 private:
  void grow(int index, Range bodies);
  Cell summarize(Range bodies) const;

  Array<Body> bodies_;
  Array<Cell> cells_;
  std::atomic<int> used_ = 1;
  double rounding_;
};

}  // namespace dwarfbench::barnes_hut
