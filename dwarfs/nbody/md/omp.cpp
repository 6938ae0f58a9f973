// Neighbour lists over atoms that are sorted by cell, with an atom in each lane of a register.
//
// As on the GPU, upload sorts the atoms and builds the lists, and download restores the given order. The
// lists of a slice of atoms are interleaved, and only slices near a face of the box look for images.

#include <numeric>

#include "common/cpu/limits.hpp"
#include "dwarfs/nbody/md/gather.hpp"
#include "dwarfs/nbody/md/neighbour_search.hpp"

namespace dwarfbench::md {
namespace {

constexpr int slice_size = 16;

// A register's worth of a slice's atoms, from `first`. Their lists' entries lie a slice apart.
template <int Lanes, class T>
void feel(const System<T>& system, const Atom<T>* atoms, int first, std::span<const int> lists,
          Felt<T>* out) {
  using V = decltype(every_fourth<Lanes>(atoms, lists.data()));
  int indices[Lanes];
  std::iota(indices, indices + Lanes, first);
  const Vec3<V> own = gather<Lanes>(atoms, indices);
  const bool needs_images = std::any_of(atoms + first, atoms + first + Lanes, [&](const Atom<T>& atom) {
    return is_near_a_face(atom.position, system);
  });
  const T cutoff_squared = system.cutoff * system.cutoff;

  Felt<V> sum{};
  for (std::size_t entry = first % slice_size; entry < lists.size(); entry += slice_size) {
    const Vec3<V> other = gather<Lanes>(atoms, &lists[entry]);
    const Vec3<V> apart = needs_images ? nearest_image(own, other, system.box) : own - other;
    const V squared = apart.squared();
    sum.template add<T>(apart, squared < cutoff_squared ? 1 / squared : V{});
  }
  const Felt<V> felt = sum.scaled();
  for (int lane = 0; lane < Lanes; ++lane)
    out[first + lane] = {{felt.force.x[lane], felt.force.y[lane], felt.force.z[lane]}, felt.energy[lane]};
}

template <class T> class Reference : public ResidentVariant<Md, T> {
 public:
  static constexpr Backend backend = Backend::cpu;

  explicit Reference(const System<T>& system) : system_(system) {}

  void upload(const Configuration<T>& in) override {
    const CellGrid grid(system_);
    const Array<Index> cell_offsets = sort_by_cell(grid, in.listed);
    atoms_ = sorted(in.position);
    const Array<Atom<T>> listed = sorted(in.listed);
    build_lists({grid, system_.box, cell_offsets.data(), nullptr, listed.data()});
  }

  void run(cudaStream_t /*stream*/) override {
#pragma omp parallel for schedule(dynamic, 256) if (slices_ > 256)
    for (Index slice = 0; slice < slices_; ++slice) {
      const std::span<const int> lists(lists_.data() + offsets_[slice], lists_.data() + offsets_[slice + 1]);
      with_best_isa([&]<class Unit>(Unit) {
        constexpr int lanes = std::max(4, Unit::template lanes<T>);
        for (int lane = 0; lane < slice_size; lane += lanes)
          feel<lanes>(system_, atoms_.data(), slice * slice_size + lane, lists, felt_.data());
      });
    }
  }

  void download(Forces<T>& out) override {
#pragma omp parallel for schedule(static) if (system_.n > 4096)
    for (Index i = 0; i < system_.n; ++i) {
      out.force[order_[i]] = felt_[i].force;
      out.energy[order_[i]] = felt_[i].energy;
    }
  }

  std::vector<DeviceBytes> outputs() override { return {std::as_writable_bytes(std::span(felt_))}; }

 private:
  // A counting sort, into `order_`. Returns where each cell starts.
  Array<Index> sort_by_cell(const CellGrid& grid, const Array<Vec3<T>>& listed) {
    const auto cell =
        Array<Index>::from(system_.n, [&](Index i) { return grid.index(grid.cell_of(listed[i])); });
    Array<Index> offsets(grid.count() + 1, 0);
    for (const Index c : cell) ++offsets[c];
    counts_to_offsets(offsets);
    std::vector<Index> next(offsets.begin(), offsets.end());
    for (int i = 0; i < system_.n; ++i) order_[next[cell[i]]++] = i;
    return offsets;
  }

  // Atom n, and those that fill the last slice, are nowhere.
  Array<Atom<T>> sorted(const Array<Vec3<T>>& given) const {
    return Array<Atom<T>>::from(slices_ * slice_size + 1, [&](Index i) {
      return i < system_.n ? Atom<T>{given[order_[i]], 0} : nowhere<T>();
    });
  }

  // Calls visit(slice, lane, neighbours) for every atom. One thread has all the atoms of a slice.
  template <class Visit> void search(const CellLists<T>& cells, Visit visit) const {
    NeighbourSearch<T> finder(cells);
#pragma omp parallel for schedule(dynamic, 64) firstprivate(finder)
    for (Index slice = 0; slice < slices_; ++slice) {
      for (Index i = slice * slice_size; i < std::min(system_.n, (slice + 1) * slice_size); ++i)
        visit(slice, i % slice_size, finder.neighbours_of(i));
    }
  }

  void build_lists(const CellLists<T>& cells) {
    offsets_ = Array<Index>(slices_ + 1, 0);
    search(cells, [&](Index slice, Index /*lane*/, std::span<const int> neighbours) {
      offsets_[slice] = std::max<Index>(offsets_[slice], std::ssize(neighbours) * slice_size);
    });
    const Index entries = counts_to_offsets(offsets_);
    lists_ = {};
    require_host_memory(static_cast<double>(entries) * sizeof(int), "the neighbour list");
    lists_ = Array<int>(entries, static_cast<int>(system_.n));
    search(cells, [&](Index slice, Index lane, std::span<const int> neighbours) {
      for (Index k = 0; k < std::ssize(neighbours); ++k)
        lists_[offsets_[slice] + k * slice_size + lane] = neighbours[k];
    });
  }

  const System<T>& system_;
  Index slices_ = ceil_div(system_.n, slice_size);
  Array<int> order_{system_.n};  // the given index of each sorted atom
  Array<Index> offsets_;
  Array<int> lists_;
  Array<Atom<T>> atoms_;
  Array<Felt<T>> felt_{slices_ * slice_size};
};

const auto registered = add_reference<Md, Reference>({
    .name = "omp",
    .idea = "interleaved neighbour lists over sorted atoms, with an atom in each lane of a register",
    .techniques = {Technique::vectorization, Technique::precompute, Technique::spatial_blocking,
                   Technique::sparse_matrix_formats},
});

}  // namespace
}  // namespace dwarfbench::md
