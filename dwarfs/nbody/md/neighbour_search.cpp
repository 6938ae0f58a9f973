#include "dwarfs/nbody/md/neighbour_search.hpp"

#include "common/cpu/simd.hpp"

namespace dwarfbench::md {

template <class T> void NeighbourSearch<T>::take_candidates(Vec3<int> home) {
  constexpr int most_lanes = 64 / sizeof(T);
  cell_ = cells_.grid.index(home);
  candidates_.clear();
  cells_.for_each_cell_around(home, [&](Range atoms) {
    for (Index j = atoms.begin; j < atoms.end; ++j) candidates_.push_back(static_cast<int>(j));
  });
  const Index count = std::ssize(candidates_);
  candidates_.resize(round_up(count, most_lanes));
  found_.resize(candidates_.size());
  for (std::vector<T>* coordinates : {&x_, &y_, &z_}) coordinates->resize(candidates_.size());
  for (Index k = 0; k < std::ssize(candidates_); ++k) {
    const Vec3<T> position = (k < count ? cells_.listed[candidates_[k]] : nowhere<T>()).position;
    x_[k] = position.x;
    y_[k] = position.y;
    z_[k] = position.z;
  }
}

template <class T> std::span<const int> NeighbourSearch<T>::neighbours_of(Index i) {
  const Vec3<T> position = cells_.listed[i].position;
  if (const Vec3<int> home = cells_.grid.cell_of(position); cells_.grid.index(home) != cell_)
    take_candidates(home);
  const auto reach_squared = static_cast<T>(cells_.grid.reach * cells_.grid.reach);

  return with_best_isa([&]<class Unit>(Unit) {
    constexpr int lanes = Unit::template lanes<T>;
    using V = decltype(load_simd<Unit>(x_.data()));
    const Vec3<V> own{position.x - V{}, position.y - V{}, position.z - V{}};
    const int* candidates = candidates_.data();
    int* next = found_.data();
    for (std::size_t k = 0; k < candidates_.size(); k += lanes) {
      const Vec3<V> other{load_simd<Unit>(&x_[k]), load_simd<Unit>(&y_[k]), load_simd<Unit>(&z_[k])};
      T squared[lanes];
      store_simd(squared, nearest_image(own, other, cells_.box).squared());
      // Every candidate is written, and only a neighbour is kept. A branch would often be mispredicted.
      for (int lane = 0; lane < lanes; ++lane) {
        *next = candidates[k + lane];
        next += static_cast<int>(squared[lane] < reach_squared);
      }
    }
    return std::span<const int>(found_.data(), std::remove(found_.data(), next, i));
  });
}

template class NeighbourSearch<float>;
template class NeighbourSearch<double>;

}  // namespace dwarfbench::md
