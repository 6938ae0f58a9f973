// Lists that name a neighbour by its slot in a brick's window, and how they are built.
#pragma once

#include "dwarfs/nbody/md/bricks.hpp"
#include "dwarfs/nbody/md/slices.cuh"

namespace dwarfbench::md {

static_assert(slice_size == warp_size);

struct BrickView {
  const Brick* bricks;
  const int* atom_of_slot;
  const Slot* slot_of_lane;
  Slices<Slot> lists;
};

// A block takes a brick, and calls visit(slice, atom, window) for each of its atoms.
template <class Visit> __device__ void for_each_atom(const BrickView& view, Visit visit) {
  const Brick brick = view.bricks[blockIdx.x];
  for (Index lane = brick.slices.begin * warp_size + threadIdx.x; lane < brick.slices.end * warp_size;
       lane += blockDim.x) {
    const Slot slot = view.slot_of_lane[lane];
    if (slot >= padding_slots)
      visit(lane / warp_size, view.atom_of_slot[brick.window.begin + slot], brick.window);
  }
}

template <class T> __global__ void measure_bricks(CellLists<T> cells, BrickView view) {
  for_each_atom(view,
                [&](Index slice, int i, Range) { view.lists.make_room(slice, count_neighbours(cells, i)); });
}

// The lists start as zeros, which is padding.
template <class T> __global__ void fill_bricks(CellLists<T> cells, BrickView view) {
  for_each_atom(view, [&](Index slice, int i, Range window) {
    const Range rounds = view.lists.rounds_of(slice);
    const int* atoms = view.atom_of_slot + window.begin;
    int k = 0;
    for_each_neighbour(cells, i, [&](int j) {
      int slot = padding_slots;
      for (int end = window.size(); end - slot > 1;) {
        const int middle = (slot + end) / 2;
        (atoms[middle] <= j ? slot : end) = middle;
      }
      view.lists.entry(rounds, k++) = slot;
    });
  });
}

template <class T> class BrickLists : public OnDevice<T> {
 public:
  static std::vector<Tunable> tunables() { return {{"edge", {4, 3, 2}}, {"threads", {320, 256, 384, 512}}}; }

  BrickLists(const System<T>& system, const Tuning& tuning)
      : OnDevice<T>(system, Order::by_cell), longest_edge_(tuning["edge"]), block_size_(tuning["threads"]) {}

  void run(cudaStream_t stream) override;  // in cuda_5_bricks.cu

 protected:
  void build_lists() override {
    const CellLists<T> cells = this->cells();
    Array<Index> offsets(this->cell_offsets.size());
    this->cell_offsets.download(offsets);
    const BrickPlan plan = plan_bricks(cells.grid, offsets, choose_edge(cells.grid, offsets));
    bricks_ = DeviceBuffer<Brick>(plan.bricks);
    atom_of_slot_ = DeviceBuffer<int>(plan.atom_of_slot);
    slot_of_lane_ = DeviceBuffer<Slot>(plan.slot_of_lane);

    lists.start(plan.bricks.back().slices.end);
    measure_bricks<<<bricks_.size(), 256>>>(cells, view());
    lists.allocate();
    fill_bricks<<<bricks_.size(), 256>>>(cells, view());
  }

  SliceBuffers<Slot> lists;

 private:
  BrickView view() const {
    return {bricks_.data(), atom_of_slot_.data(), slot_of_lane_.data(), lists.view()};
  }

  // The largest bricks of which two fit a multiprocessor, so that one can compute while the other loads.
  int choose_edge(const CellGrid& grid, std::span<const Index> offsets) {
    const Index room = std::min<Index>(current_gpu().shared_bytes_per_block / sizeof(Atom<T>), most_slots);
    int edge = longest_edge_;
    Index slots = fullest_window(grid, offsets, edge);
    while (slots > room / 2 && edge > 1) slots = fullest_window(grid, offsets, --edge);
    if (slots > room) {
      throw Skip(cat("a cell and those around it hold ", slots - padding_slots,
                     " atoms, and shared memory has room for ", room - padding_slots));
    }
    window_bytes_ = slots * sizeof(Atom<T>);
    allow_windows();
    return edge;
  }
  static void allow_windows();  // in cuda_5_bricks.cu

  int longest_edge_;
  int block_size_;
  std::size_t window_bytes_ = 0;
  DeviceBuffer<Brick> bricks_;
  DeviceBuffer<int> atom_of_slot_;
  DeviceBuffer<Slot> slot_of_lane_;
};

extern template class BrickLists<float>;
extern template class BrickLists<double>;

}  // namespace dwarfbench::md
