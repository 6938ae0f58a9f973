#include "dwarfs/nbody/gravity/gravity_energy.hpp"

#include "common/workload/check.hpp"
#include "dwarfs/nbody/circulate.hpp"
#include "dwarfs/nbody/inverse_power.hpp"

namespace dwarfbench::gravity {
namespace {

// Each returns the sum of m_i m_j / distance.

template <class T> double binding_within(const CpuTile<T>& tile, double softening_squared) {
  double total = 0;
  for (int i = 0; i < tile.count; ++i) {
    const Vec3<double> target = tile.position.get(i).template as<double>();
    double sum = 0;
    for (int j = 0; j < i; ++j)
      sum += tile.mass[j] /
             std::sqrt((tile.position.get(j).template as<double>() - target).squared(softening_squared));
    total += tile.mass[i] * sum;
  }
  return total;
}

template <class Unit, class T>
double binding_between(const CpuTile<T>& a, const CpuTile<T>& b, T softening_squared) {
  using Register = decltype(load_simd<Unit>(b.mass));
  double total = 0;
  for (int i = 0; i < a.count; ++i) {
    Register sum{};
    for (int j = 0; j < b.count; j += Unit::template lanes<T>) {
      const Vec3<Register> apart = separation(a.position.get(i), b.position.template load<Unit>(j));
      sum += load_simd<Unit>(b.mass + j) *
             inverse_power<1, T, Unit>(apart.squared(softening_squared - Register{}));
    }
    total += static_cast<double>(a.mass[i]) * sum_of_lanes<T>(sum);
  }
  return total;
}

// A term's rounding depends on its tile, so the tiles are those of one process, and ranks share them. Returns
// the values for this rank's tiles, given those for its bodies.
template <class Value> Array<Value> share_by_tiles(const Array<Value>& own, Index count, const Group& group) {
  const auto in_tiles_of = [&](int rank) {
    const Range tiles = group.share(ceil_div(count, cpu_tile_size), rank);
    return overlap({tiles.begin * cpu_tile_size, tiles.end * cpu_tile_size}, {0, count});
  };
  const Range held = group.share(count);
  const Range wanted = in_tiles_of(group.rank());
  Array<Value> values(wanted.size());
  Messages messages;
  for (int peer = 0; peer < group.size(); ++peer) {
    const Range out = overlap(held, in_tiles_of(peer));
    const Range in = overlap(group.share(count, peer), wanted);
    if (out.size() > 0) messages.send(peer, &own[out.begin - held.begin], out.size());
    if (in.size() > 0) messages.receive(peer, &values[in.begin - wanted.begin], in.size());
  }
  group.exchange(messages);
  return values;
}

}  // namespace

template <class T>
double Energy<T>::of(const Bodies<T>& in, const FinalState<T>& out, double softening, const Group& group) {
  const Array<Vec3<T>> position = share_by_tiles(out.position, in.count, group);
  const Array<T> mass = share_by_tiles(in.mass, in.count, group);
  const auto softening_squared = static_cast<T>(softening * softening);
  const Array<CpuTile<T>> now = make_tiles<T>({mass.size(), position.data(), mass.data(), softening_squared});
  const bool is_first = tiles_.size() == 0;
  tiles_ = Array<Tile>::from(now.size(), [&](Index t) {
    return Tile{now[t], is_first || now[t].position != tiles_[t].bodies.position};
  });

  // The pairs come in rounds, each with every tile as its first; the last round may stop half way.
  const TilePairs pairs{ceil_div(in.count, cpu_tile_size)};
  const Range mine = group.share(pairs.tiles);
  const Index in_last_round = overlap(mine, {0, pairs.count() % pairs.tiles}).size();
  if (is_first) binding_ = Array<double>(pairs.count() / pairs.tiles * mine.size() + in_last_round);
  circulate(group, pairs.tiles, tiles_, [&](Range visiting, const Array<Tile>& visitors) {
#pragma omp parallel for schedule(dynamic)
    for (Index i = 0; i < binding_.size(); ++i) {
      const Index second = pairs.second(i / mine.size() * pairs.tiles + mine.begin + i % mine.size());
      if (!visiting.contains(second)) continue;
      const Tile& a = tiles_[i % mine.size()];
      const Tile& b = visitors[second - visiting.begin];
      if (!a.moved && !b.moved) continue;
      binding_[i] = with_best_isa([&]<class Unit>(Unit) {
        return &a == &b ? binding_within(a.bodies, softening * softening)
                        : binding_between<Unit>(a.bodies, b.bodies, softening_squared);
      });
    }
  });

  const double kinetic = sum_over(in.owned.size(), [&](Index i) {
    return 0.5 * in.mass[i] * out.velocity[i].template as<double>().squared();
  });
  return group.sum_of(kinetic) - sum_of(binding_, group);
}

template class Energy<float>;
template class Energy<double>;

}  // namespace dwarfbench::gravity
