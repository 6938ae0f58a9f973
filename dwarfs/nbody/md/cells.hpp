// Cells as wide as a list's reach, so that an atom's neighbours lie in the 27 around it. Host and device.
#pragma once

#include <algorithm>

#include "dwarfs/nbody/md/pair.hpp"

namespace dwarfbench::md {

// A run of cells along one axis, which may wrap round the box.
struct CellRun {
  int first;
  int count;
  int cells;  // on the axis

  // With a cell more at each end. In a narrow box that is every cell, once.
  DWARFBENCH_HOST_DEVICE CellRun widened() const {
    return count + 2 >= cells ? CellRun{0, cells, cells}
                              : CellRun{(first == 0 ? cells : first) - 1, count + 2, cells};
  }

  // In ascending order, so those that wrap come first.
  DWARFBENCH_HOST_DEVICE int operator[](int k) const {
    const int wrapping = first + count - cells;
    return wrapping <= 0 ? first + k : k < wrapping ? k : first + k - wrapping;
  }
  DWARFBENCH_HOST_DEVICE bool contains(int cell) const { return cell >= first && cell < first + count; }
};

struct CellGrid {
  template <class T>
  explicit CellGrid(const System<T>& system) : reach(1.00001 * (system.cutoff + system.skin)) {
    // In a thin gas the cells grow, so that they never far outnumber the atoms.
    const double most = 2 * static_cast<double>(system.n) + 32768;
    const Vec3<double> box = system.box.template as<double>();
    for (double width = reach;; width *= 1.1) {
      const auto along = [&](double side) { return static_cast<int>(std::clamp(side / width, 1.0, 1e9)); };
      cells = {along(box.x), along(box.y), along(box.z)};
      if (static_cast<double>(cells.x) * cells.y * cells.z <= most) break;
    }
    per_length = {cells.x / box.x, cells.y / box.y, cells.z / box.z};
  }

  DWARFBENCH_HOST_DEVICE Index count() const { return Index{cells.x} * cells.y * cells.z; }
  DWARFBENCH_HOST_DEVICE Index index(Vec3<int> cell) const {
    return (Index{cell.z} * cells.y + cell.y) * cells.x + cell.x;
  }

  template <class T> DWARFBENCH_HOST_DEVICE Vec3<int> cell_of(Vec3<T> position) const {
    const auto along = [](double place, int count) {
      return place < count ? static_cast<int>(place) : count - 1;
    };
    return {along(position.x * per_length.x, cells.x), along(position.y * per_length.y, cells.y),
            along(position.z * per_length.z, cells.z)};
  }

  double reach;  // the cutoff and the skin, and a little for rounding
  Vec3<int> cells;
  Vec3<double> per_length;
};

// Calls visit(cell) in ascending order of index.
template <class Visit>
DWARFBENCH_HOST_DEVICE void for_each_cell(CellRun xs, CellRun ys, CellRun zs, Visit visit) {
  for (int k = 0; k < zs.count; ++k) {
    for (int j = 0; j < ys.count; ++j) {
      for (int i = 0; i < xs.count; ++i) visit(Vec3<int>{xs[i], ys[j], zs[k]});
    }
  }
}

// The atoms of each cell, by their listed positions.
template <class T> struct CellLists {
  CellGrid grid;
  Vec3<T> box;
  const Index* offsets;  // of each cell in `members`, and of the end
  const int* members;    // null if the atoms are sorted by cell
  const Atom<T>* listed;

  // Calls visit(range of `members`) for `home` and the cells around it.
  template <class Visit> DWARFBENCH_HOST_DEVICE void for_each_cell_around(Vec3<int> home, Visit visit) const {
    const auto around = [&](int axis) { return CellRun{home[axis], 1, grid.cells[axis]}.widened(); };
    for_each_cell(around(0), around(1), around(2), [&](Vec3<int> cell) {
      visit(Range{offsets[grid.index(cell)], offsets[grid.index(cell) + 1]});
    });
  }
};

}  // namespace dwarfbench::md
