#include "dwarfs/nbody/md/bricks.hpp"

namespace dwarfbench::md {
namespace {

class Cutting {
 public:
  Cutting(const CellGrid& grid, std::span<const Index> cell_offsets, int edge)
      : grid_(grid),
        offsets_(cell_offsets),
        edge_(edge),
        bricks_{ceil_div(grid.cells.x, edge), ceil_div(grid.cells.y, edge), ceil_div(grid.cells.z, edge)} {}

  Index count() const { return bricks_.x * bricks_.y * bricks_.z; }

  // Calls visit(atoms, are_own) for each cell of a brick's window.
  template <class Visit> void walk(Index brick, Visit visit) const {
    const CellRun x = run(brick % bricks_.x, grid_.cells.x);
    const CellRun y = run(brick / bricks_.x % bricks_.y, grid_.cells.y);
    const CellRun z = run(brick / bricks_.x / bricks_.y, grid_.cells.z);
    for_each_cell(x.widened(), y.widened(), z.widened(), [&](Vec3<int> cell) {
      const Index index = grid_.index(cell);
      visit(Range{offsets_[index], offsets_[index + 1]},
            x.contains(cell.x) && y.contains(cell.y) && z.contains(cell.z));
    });
  }

  struct Size {
    Index slots = padding_slots;
    Index own = 0;
  };

  Size size_of(Index brick) const {
    Size size;
    walk(brick, [&](Range atoms, bool are_own) {
      size.slots += atoms.size();
      if (are_own) size.own += atoms.size();
    });
    return size;
  }

 private:
  CellRun run(Index brick, int cells) const {
    const int first = static_cast<int>(brick) * edge_;
    return {first, std::min(edge_, cells - first), cells};
  }

  const CellGrid& grid_;
  std::span<const Index> offsets_;
  int edge_;
  Vec3<Index> bricks_;
};

}  // namespace

Index fullest_window(const CellGrid& grid, std::span<const Index> cell_offsets, int edge) {
  const Cutting cutting(grid, cell_offsets, edge);
  Index fullest = 0;
  for (Index brick = 0; brick < cutting.count(); ++brick) {
    if (const auto [slots, own] = cutting.size_of(brick); own > 0) fullest = std::max(fullest, slots);
  }
  return fullest;
}

BrickPlan plan_bricks(const CellGrid& grid, std::span<const Index> cell_offsets, int edge) {
  const Cutting cutting(grid, cell_offsets, edge);
  BrickPlan plan;
  std::vector<Index> kept;
  Brick last;
  for (Index brick = 0; brick < cutting.count(); ++brick) {
    const auto [slots, own] = cutting.size_of(brick);
    if (own == 0) continue;
    last = {{last.window.end, last.window.end + slots},
            {last.slices.end, last.slices.end + ceil_div(own, slice_size)}};
    plan.bricks.push_back(last);
    kept.push_back(brick);
  }

  plan.atom_of_slot = Array<int>(last.window.end, static_cast<int>(cell_offsets.back()));
  plan.slot_of_lane = Array<Slot>(last.slices.end * slice_size, 0);
#pragma omp parallel for schedule(static) if (kept.size() > 64)
  for (std::size_t b = 0; b < kept.size(); ++b) {
    const Brick& brick = plan.bricks[b];
    Index slot = padding_slots;
    Index lane = brick.slices.begin * slice_size;
    cutting.walk(kept[b], [&](Range atoms, bool are_own) {
      for (Index atom = atoms.begin; atom < atoms.end; ++atom, ++slot) {
        plan.atom_of_slot[brick.window.begin + slot] = static_cast<int>(atom);
        if (are_own) plan.slot_of_lane[lane++] = static_cast<Slot>(slot);
      }
    });
  }
  return plan;
}

}  // namespace dwarfbench::md
