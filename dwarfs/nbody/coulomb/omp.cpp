// A few rows of the lattice at a time, in vectors along x, as the top rungs do it.
//
// For a tile of atoms, a thread first computes what is constant along each of its rows. A register of columns
// then meets the whole tile, with a sum in a register for every row.

#include <algorithm>

#include "dwarfs/nbody/coulomb/coulomb.hpp"
#include "dwarfs/nbody/inverse_power.hpp"

namespace dwarfbench::coulomb {
namespace {

constexpr int rows = 8;

// `x` holds the columns' coordinates, padded to whole registers.
template <class Unit, class T>
void sum_rows(const Summation<T>& all, const T* x, Index first_row, T* potential) {
  constexpr int lanes = Unit::template lanes<T>;
  const Index n = all.extent.n;
  const Index real_rows = std::min<Index>(rows, all.rows() - first_row);
  T* out = potential + first_row * n;
  std::fill_n(out, real_rows * n, T{});

  for (Index first = 0; first < all.extent.atoms; first += tile_size) {
    const Atom<T>* tile = all.atoms + first;
    const Index count = std::min<Index>(tile_size, all.extent.atoms - first);
    T off_row[rows][tile_size];
    for (int row = 0; row < rows; ++row) {
      const Vec3<T> point = all.point(first_row + row, 0);
      for (int j = 0; j < count; ++j) off_row[row][j] = all.off_row(point, tile[j].position);
    }

    for (Index column = 0; column < n; column += lanes) {
      const Simd<T, Unit> own_x = load_simd<Unit>(x + column);
      Simd<T, Unit> sum[rows] = {};
      for (int j = 0; j < count; ++j) {
        const Simd<T, Unit> dx = own_x - tile[j].position.x;
#pragma GCC unroll 8
        for (int row = 0; row < rows; ++row)
          sum[row] += tile[j].charge * nbody::inverse_power<1, T, Unit>(dx * dx + off_row[row][j]);
      }
      T sums[rows][lanes];
      std::memcpy(sums, sum, sizeof sums);
      for (int row = 0; row < real_rows; ++row) {
        for (int i = 0; i < std::min<Index>(lanes, n - column); ++i)
          out[row * n + column + i] += sums[row][i];
      }
    }
  }
}

template <class T> class Reference : public CpuVariant<Coulomb, T> {
 public:
  explicit Reference(const Extent& extent) : extent_(extent) {}

  void run(const Molecule<T>& in, PotentialMap<T>& out) override {
    constexpr int most_lanes = 64 / sizeof(T);
    const Summation<T> all{extent_, in.atoms.data(), in.ticks.data()};
    const auto x =
        Array<T>::from(round_up(extent_.n, most_lanes), [&](Index i) { return all.point(0, i).x; });
#pragma omp parallel for schedule(dynamic)
    for (Index row = 0; row < all.rows(); row += rows)
      with_best_isa([&]<class Unit>(Unit) { sum_rows<Unit>(all, x.data(), row, out.potential.data()); });
  }

 private:
  const Extent& extent_;
};

const auto registered = add_reference<Coulomb, Reference>({
    .name = "omp",
    .idea = "eight rows at a time, in vectors along x, with what is constant along a row computed once",
    .techniques = {Technique::vectorization, Technique::precompute, Technique::register_blocking,
                   Technique::fast_math_functions},
    .beats_model = "it computes once for a row what the model counts for every point",
});

}  // namespace
}  // namespace dwarfbench::coulomb
