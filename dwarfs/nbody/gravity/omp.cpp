// Each pair once for both bodies, as the top rung does it.
//
// A thread takes a pair of tiles that fit its first cache. A few targets at a time sweep the sources, a
// register of them at once, and the sources' reactions are loaded and stored once for all those targets. The
// two tiles' sums then join the result, under a lock for each tile.

#include <mutex>
#include <vector>

#include "dwarfs/nbody/gravity/between.hpp"
#include "dwarfs/nbody/gravity/cpu_tile.hpp"
#include "dwarfs/nbody/inverse_power.hpp"

namespace dwarfbench::gravity {
namespace {

// With `OwnTile` each pair comes up twice, so there are no reactions.
template <bool OwnTile, class Unit, class T>
void meet(const CpuTile<T>& targets, const CpuTile<T>& sources, T softening_squared,
          TileVectors<T>& on_targets, TileVectors<T>& on_sources) {
  using Register = decltype(load_simd<Unit>(sources.mass));
  constexpr int lanes = Unit::template lanes<T>;
  constexpr int rows = Unit::registers / 8;

  for (int i = 0; i < targets.count; i += rows) {
    Vec3<Register> sum[rows] = {};
    for (int j = 0; j < sources.count; j += lanes) {
      const Vec3<Register> position = sources.position.template load<Unit>(j);
      const Register mass = load_simd<Unit>(sources.mass + j);
      Vec3<Register> reaction = on_sources.template load<Unit>(j);
#pragma GCC unroll 4
      for (int row = 0; row < rows; ++row) {
        const Vec3<Register> apart = separation(targets.position.get(i + row), position);
        Register squared = apart.squared(softening_squared - Register{});
        // A body is no way apart from itself, so it pulls with zero at any distance that is not.
        if (const int self = i + row - j; OwnTile && self >= 0 && self < lanes)
          squared[self] = largest_coordinate<T>;
        const Register strength = inverse_power<3, T, Unit>(squared);
        sum[row] += apart * (mass * strength);
        reaction -= apart * (targets.mass[i + row] * strength);
      }
      if (!OwnTile) on_sources.store(j, reaction);
    }
#pragma GCC unroll 4
    for (int row = 0; row < rows; ++row)
      on_targets.set(i + row,
                     {sum_of_lanes<T>(sum[row].x), sum_of_lanes<T>(sum[row].y), sum_of_lanes<T>(sum[row].z)});
  }
}

// A set of bodies in tiles, to whose accelerations any thread may add.
template <class T> struct TiledBodies {
  TiledBodies(const AllPairs<T>& bodies, Vec3<T>* acceleration)
      : tiles(make_tiles(bodies)), locks(tiles.size()), acceleration(acceleration) {}

  void add(const CpuTile<T>& tile, const TileVectors<T>& sums) {
    const std::scoped_lock lock(locks[tile.first / cpu_tile_size]);
    for (int j = 0; j < tile.count; ++j) acceleration[tile.first + j] += sums.get(j);
  }

  Array<CpuTile<T>> tiles;
  std::vector<std::mutex> locks;
  Vec3<T>* acceleration;
};

// Tile i of `a` and tile j of `b`, which may be the same set.
template <class T>
void meet_tiles(TiledBodies<T>& a, Index i, TiledBodies<T>& b, Index j, T softening_squared) {
  const CpuTile<T>& targets = a.tiles[i];
  const CpuTile<T>& sources = b.tiles[j];
  with_best_isa([&]<class Unit>(Unit) {
    TileVectors<T> on_targets;
    TileVectors<T> on_sources{};
    if (&targets == &sources) {
      meet<true, Unit>(targets, sources, softening_squared, on_targets, on_sources);
    } else {
      meet<false, Unit>(targets, sources, softening_squared, on_targets, on_sources);
      b.add(sources, on_sources);
    }
    a.add(targets, on_targets);
  });
}

template <class T> class Reference : public CpuVariant<Gravity, T> {
 public:
  explicit Reference(const Simulation& simulation) : simulation_(simulation) {}

  void run(const Bodies<T>& in, FinalState<T>& out) override {
    const Index n = simulation_.n;
    const auto dt = static_cast<T>(simulation_.dt);
    const auto softening_squared = static_cast<T>(simulation_.softening * simulation_.softening);
    for (Index step = 0; step < simulation_.steps; ++step) {
      const Vec3<T>* position = (step == 0 ? in.position : out.position).data();
      const Vec3<T>* velocity = (step == 0 ? in.velocity : out.velocity).data();
      accelerate_on_cpu<T>({n, position, in.mass.data(), softening_squared}, out.acceleration.data());
#pragma omp parallel for schedule(static) if (n > 4096)
      for (Index i = 0; i < n; ++i) {
        out.velocity[i] = velocity[i] + out.acceleration[i] * dt;
        out.position[i] = position[i] + out.velocity[i] * dt;
      }
    }
  }

 private:
  const Simulation& simulation_;
};

const auto registered = add_reference<Gravity, Reference>({
    .name = "omp",
    .idea = "each pair once for both bodies, in vectors over tiles that stay in cache",
    .techniques = {Technique::reduce_redundant_work, Technique::vectorization, Technique::spatial_blocking,
                   Technique::register_blocking, Technique::fast_math_functions},
    .beats_model = "it computes each pair once for both bodies, and the model counts it twice",
});

}  // namespace

template <class T> void accelerate_on_cpu(const AllPairs<T>& bodies, Vec3<T>* acceleration, Share share) {
  TiledBodies<T> all(bodies, acceleration);
  std::fill_n(acceleration, bodies.n, Vec3<T>{});
  const TilePairs pairs{all.tiles.size()};
  const Range mine = share_of(pairs.count(), share.part, share.parts);
#pragma omp parallel for schedule(dynamic) if (mine.size() > 1)
  for (Index pair = mine.begin; pair < mine.end; ++pair)
    meet_tiles(all, pairs.first(pair), all, pairs.second(pair), bodies.softening_squared);
}

// The pairs go along diagonals, so that threads seldom want the same lock.
template <class T> void attract_on_cpu(const Pulled<T>& targets, const Pulled<T>& sources) {
  TiledBodies<T> a(targets.bodies, targets.acceleration);
  TiledBodies<T> b(sources.bodies, sources.acceleration);
  const Index pairs = a.tiles.size() * b.tiles.size();
#pragma omp parallel for schedule(dynamic) if (pairs > 1)
  for (Index pair = 0; pair < pairs; ++pair) {
    const Index i = pair % a.tiles.size();
    meet_tiles(a, i, b, (i + pair / a.tiles.size()) % b.tiles.size(), targets.bodies.softening_squared);
  }
}

template void accelerate_on_cpu(const AllPairs<float>&, Vec3<float>*, Share);
template void accelerate_on_cpu(const AllPairs<double>&, Vec3<double>*, Share);
template void attract_on_cpu(const Pulled<float>&, const Pulled<float>&);
template void attract_on_cpu(const Pulled<double>&, const Pulled<double>&);

}  // namespace dwarfbench::gravity
