// What the rungs share: the atoms, their cells and their copies. A rung supplies its lists and its forces.
#pragma once

#include "common/gpu/approximations.cuh"
#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "dwarfs/nbody/md/cells.hpp"

namespace dwarfbench::md {

inline constexpr int threads = 128;

// These two are in cuda_1_cells.cu. The first leaves the total in the spare last element, and returns it.
Index counts_to_offsets(DeviceBuffer<Index>& counts);
template <class T>
void fill_cells(const CellGrid& grid, const DeviceBuffer<Vec3<T>>& listed, DeviceBuffer<Index>& offsets,
                DeviceBuffer<int>& members);

__device__ inline float reciprocal(float x) { return approximate_reciprocal(x); }
__device__ inline double reciprocal(double x) { return 1 / x; }

// Nearly always some lane of the warp has a pair in range, so a branch would save nothing.
template <class T> __device__ void add_pair(Felt<T>& sum, Vec3<T> apart, T cutoff) {
  const T squared = apart.squared();
  const T inverse = reciprocal(squared);
  sum.template add<T>(apart, squared < cutoff * cutoff ? inverse : 0);
}

template <class T>
__device__ void add_pair(Felt<T>& sum, Atom<T> own, Atom<T> other, const System<T>& system) {
  add_pair(sum, nearest_image(own.position, other.position, system.box), system.cutoff);
}

// Calls visit(j) for the other atoms in the cells around atom i.
template <class T, class Visit>
__device__ void for_each_candidate(const CellLists<T>& cells, Index i, Visit visit) {
  cells.for_each_cell_around(cells.grid.cell_of(cells.listed[i].position), [&](Range cell) {
    for (int k = cell.begin, end = cell.end; k < end; ++k) {
      if (const int j = cells.members != nullptr ? cells.members[k] : k; j != i) visit(j);
    }
  });
}

// The same, for those that belong in its list. One kernel measures a list and another fills it, and they must
// agree on every pair, so the compiler is left no choice of which products to fuse with their sums.
template <class T, class Visit>
__device__ void for_each_neighbour(const CellLists<T>& cells, Index i, Visit visit) {
  const Vec3<T> own = cells.listed[i].position;
  const auto reach_squared = static_cast<T>(cells.grid.reach * cells.grid.reach);
  for_each_candidate(cells, i, [&](int j) {
    const Atom<T> other = cells.listed[j];
    const auto [x, y, z] = nearest_image(own, other.position, cells.box);
    if (fma(z, z, fma(y, y, x * x)) < reach_squared) visit(j);
  });
}

template <class T> __device__ int count_neighbours(const CellLists<T>& cells, Index i) {
  int count = 0;
  for_each_neighbour(cells, i, [&](int) { ++count; });
  return count;
}

// `order` holds each atom's given index, or is null for the given order. Atom n is nowhere.
template <class T>
__global__ void arrange_atoms(Index n, const int* order, const Vec3<T>* given, Atom<T>* atoms) {
  const Index i = global_thread();
  if (i <= n) atoms[i] = i < n ? Atom<T>{given[order != nullptr ? order[i] : i], 0} : nowhere<T>();
}

template <class T>
__global__ void restore_order(Index n, const int* order, const Felt<T>* felt, Vec3<T>* force, T* energy) {
  const Index i = global_thread();
  if (i >= n) return;
  const Index given = order != nullptr ? order[i] : i;
  force[given] = felt[i].force;
  energy[given] = felt[i].energy;
}

// The order in which a rung keeps its atoms from one list to the next.
enum class Order { given, by_cell };

template <class T> class OnDevice : public GpuVariant<Md, T> {
 public:
  OnDevice(const System<T>& system, Order order) : system(system), is_sorted_(order == Order::by_cell) {}

  void upload(const Configuration<T>& in) override {
    const auto arrange = [&](DeviceBuffer<Atom<T>>& to) {
      arrange_atoms<<<blocks_for(to.size(), threads), threads>>>(system.n, order(), vectors_.data(),
                                                                 to.data());
    };
    vectors_.upload(in.listed);
    fill_cells(grid_, vectors_, cell_offsets, members_);
    arrange(listed_);
    vectors_.upload(in.position);
    arrange(atoms);
    build_lists();
  }
  void download(Forces<T>& out) override {
    restore_order<<<blocks(), threads>>>(system.n, order(), felt.data(), vectors_.data(), energy_.data());
    vectors_.download(out.force);
    energy_.download(out.energy);
  }
  std::vector<DeviceBytes> outputs() override { return {felt.bytes()}; }

 protected:
  virtual void build_lists() {}

  unsigned blocks() const { return blocks_for(system.n, threads); }
  CellLists<T> cells() const {
    return {grid_, system.box, cell_offsets.data(), is_sorted_ ? nullptr : members_.data(), listed_.data()};
  }

  const System<T>& system;
  DeviceBuffer<Atom<T>> atoms{system.n + 1};
  DeviceBuffer<Felt<T>> felt{system.n};
  DeviceBuffer<Index> cell_offsets{CellGrid(system).count() + 1};

 private:
  const int* order() const { return is_sorted_ ? members_.data() : nullptr; }

  bool is_sorted_;
  CellGrid grid_{system};
  DeviceBuffer<int> members_{system.n};
  DeviceBuffer<Atom<T>> listed_{system.n + 1};
  DeviceBuffer<Vec3<T>> vectors_{system.n};  // in the given order, on their way in or out
  DeviceBuffer<T> energy_{system.n};
};

}  // namespace dwarfbench::md
