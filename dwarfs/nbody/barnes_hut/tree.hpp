// The octree as a walk reads it.
#pragma once

#include "dwarfs/nbody/barnes_hut/barnes_hut.hpp"
#include "dwarfs/nbody/barnes_hut/morton.hpp"

namespace dwarfbench::barnes_hut {

// A cell, or a point: one body, or all that coincide. Nodes lie in depth-first order, so a walk needs neither
// recursion nor a stack. To open a node it steps to the one after, and to take it whole it jumps to `next`.
//
// A point has the radius 0 and nothing inside. So every body takes it but its own, which opens it and finds
// nothing.
template <class T> struct alignas(16) Node {
  PointMass<T> whole;
  T radius_squared;  // a body that is no further than this from the centre of mass opens the node
  int next;          // the first node that is not inside this one
};

template <class T> struct Tree {
  Index n;
  const Key<T>* sorted;  // the bodies, in Morton order
  const Node<T>* nodes;
  T softening_squared;

  DWARFBENCH_HOST_DEVICE int end() const { return nodes[0].next; }
};

// A walk sums the pulls of so many visits apart, and then those sums. With a small theta, one running sum
// would grow so large that, in f32, it rounded away much of each term.
inline constexpr int visits_in_a_sum = 256;

}  // namespace dwarfbench::barnes_hut
