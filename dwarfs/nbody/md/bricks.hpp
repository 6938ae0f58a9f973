// Cuts the cells into bricks. A brick's window is its own atoms and those of the cells around it: all that
// its lists can name. A slot is a place in a window.
#pragma once

#include <cstdint>
#include <span>

#include "dwarfs/nbody/md/cells.hpp"

namespace dwarfbench::md {

using Slot = std::uint16_t;

inline constexpr int slice_size = 32;
inline constexpr int padding_slots = 8;  // a window starts with these, which hold the atom that is nowhere
inline constexpr Index most_slots = 65536;

struct Brick {
  Range window;  // in `atom_of_slot`
  Range slices;
};

struct BrickPlan {
  std::vector<Brick> bricks;  // those that have atoms
  Array<int> atom_of_slot;    // ascending within a window, after the padding
  Array<Slot> slot_of_lane;   // each brick's own atoms, filled to whole slices with slot 0
};

// For bricks of `edge` cells along each axis, and atoms that are sorted by cell.
Index fullest_window(const CellGrid& grid, std::span<const Index> cell_offsets, int edge);
BrickPlan plan_bricks(const CellGrid& grid, std::span<const Index> cell_offsets, int edge);

}  // namespace dwarfbench::md
