// Finds atoms' neighbours on the CPU. The atoms of a cell have the same candidates, so those are copied once
// into arrays that vector loops can read.
#pragma once

#include "dwarfs/nbody/md/cells.hpp"

namespace dwarfbench::md {

// For atoms that are sorted by cell. Each thread needs its own.
template <class T> class NeighbourSearch {
 public:
  explicit NeighbourSearch(const CellLists<T>& cells) : cells_(cells) {}

  std::span<const int> neighbours_of(Index i);  // valid until the next call

 private:
  void take_candidates(Vec3<int> home);

  const CellLists<T>& cells_;
  Index cell_ = -1;
  std::vector<int> candidates_;
  std::vector<T> x_, y_, z_;  // padded to whole registers
  std::vector<int> found_;
};

}  // namespace dwarfbench::md
