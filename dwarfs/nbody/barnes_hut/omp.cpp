// The rungs' tree, built on all threads, and a walk for a few registers' worth of bodies at once.
//
// Neighbours in Morton order go through the tree together, as a warp does in cuda_3_warp.cu: a node is opened
// if any of them must, and those that took it whole sleep until the walk has passed it.

#include <atomic>
#include <numeric>

#include "dwarfs/nbody/barnes_hut/builder.hpp"
#include "dwarfs/nbody/barnes_hut/sample_sort.hpp"
#include "dwarfs/nbody/inverse_power.hpp"

namespace dwarfbench::barnes_hut {
namespace {

// Lanes are chosen by their signs, and not by comparisons, which GCC compiles lane by lane outside a function
// that names its instruction set.
template <class T, class Unit> class Party {
  using Integer = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  using Register = decltype(load_simd<Unit>(std::declval<T*>()));
  using Integers = Simd<Integer, Unit>;
  using Vectors = Vec3<Register>;
  static constexpr int lanes = Unit::template lanes<T>;
  static constexpr int rows = 2;

 public:
  static constexpr int size = rows * lanes;

  // Spare lanes repeat the last body.
  Party(const Tree<T>& tree, Index first) : tree_(tree), first_(first) {
    for (int i = 0; i < size; ++i) {
      const Vec3<T> position = tree.sorted[std::min(first + i, tree.n - 1)].position;
      Vectors& row = position_[i / lanes];
      row.x[i % lanes] = position.x;
      row.y[i % lanes] = position.y;
      row.z[i % lanes] = position.z;
    }
  }

  void walk(Vec3<T>* acceleration) const {
    Integers wakes_at[rows] = {};
    Vectors total[rows] = {};
    for (int at = 0, end = tree_.end(); at < end;) {
      Vectors sum[rows] = {};
      for (int visit = 0; visit < visits_in_a_sum && at < end; ++visit) {
        const Node<T>& node = tree_.nodes[at];
        Integers opens{};
#pragma GCC unroll 4
        for (int row = 0; row < rows; ++row) opens |= meet(node, at, position_[row], sum[row], wakes_at[row]);
        // A branch that is guessed lets the next visit start before this one's test is known.
        at = __builtin_expect_with_probability(any_negative<Unit::bytes>(&opens), 0, 0.99) ? at + 1
                                                                                           : node.next;
      }
#pragma GCC unroll 4
      for (int row = 0; row < rows; ++row) total[row] += sum[row];
    }
    for (int i = 0; i < size && first_ + i < tree_.n; ++i) {
      const auto& [x, y, z] = total[i / lanes];
      acceleration[tree_.sorted[first_ + i].body] = {x[i % lanes], y[i % lanes], z[i % lanes]};
    }
  }

 private:
  // The result is negative in the lanes that open the node.
  Integers meet(const Node<T>& node, Integer at, const Vectors& position, Vectors& sum,
                Integers& wakes_at) const {
    const Vec3<T> centre = node.whole.position;
    const Vectors apart{centre.x - position.x, centre.y - position.y, centre.z - position.z};
    const Register squared = apart.z * apart.z + (apart.y * apart.y + apart.x * apart.x);
    const auto far = reinterpret_cast<Integers>(node.radius_squared - squared);
    const Integers asleep = at - wakes_at;
    const Integers takes = (far & ~asleep) >> (8 * sizeof(T) - 1);
    const Register weight = node.whole.mass * inverse_power<3, T, Unit>(squared + tree_.softening_squared);
    sum += apart * reinterpret_cast<Register>(reinterpret_cast<Integers>(weight) & takes);
    wakes_at = (takes & Integer{node.next}) | (~takes & wakes_at);
    return ~(far | asleep);
  }

  // Folds the halves of a register together until one word is left.
  template <int Bytes> static bool any_negative(const void* integers) {
    Simd<std::uint64_t, VectorUnit<Bytes / 2, 0>> half[2];
    std::memcpy(half, integers, Bytes);
    half[0] |= half[1];
    if constexpr (Bytes > 16) {
      return any_negative<Bytes / 2>(half);
    } else {
      return (half[0][0] & (sizeof(T) == 4 ? 0x8000'0000'8000'0000 : 0x8000'0000'0000'0000)) != 0;
    }
  }

  const Tree<T>& tree_;
  Index first_;
  Vectors position_[rows] = {};
};

template <class T> void walk(const Tree<T>& tree, Vec3<T>* acceleration) {
  constexpr Index batch = 128;
#pragma omp parallel for schedule(dynamic) if (tree.n > batch)
  for (Index begin = 0; begin < tree.n; begin += batch) {
    with_best_isa([&]<class Unit>(Unit) {
      for (Index first = begin; first < std::min(begin + batch, tree.n); first += Party<T, Unit>::size)
        Party<T, Unit>(tree, first).walk(acceleration);
    });
  }
}

template <class Body> void for_each_body(Index n, Body body) {
#pragma omp parallel for schedule(static) if (n > 4096)
  for (Index i = 0; i < n; ++i) body(static_cast<int>(i));
}

template <class T> class Reference : public CpuVariant<BarnesHut, T> {
 public:
  explicit Reference(const TreeSimulation& simulation)
      : simulation_(simulation), memory_(simulation), sorter_(simulation.n) {}

  void run(const Bodies<T>& in, LastStep<T>& out) override {
    const Index n = simulation_.n;
    const auto dt = static_cast<T>(simulation_.dt);
    const auto softening_squared = static_cast<T>(simulation_.softening * simulation_.softening);
    for (Index step = 0; step < simulation_.steps; ++step) {
      const Vec3<T>* position = (step == 0 ? in.position : out.position).data();
      const Vec3<T>* velocity = (step == 0 ? in.velocity : out.velocity).data();
      walk(build({n, position, in.mass.data(), softening_squared}), out.acceleration.data());
      for_each_body(n, [&](int i) {
        out.previous_position[i] = position[i];
        out.velocity[i] = velocity[i] + out.acceleration[i] * dt;
        out.position[i] = position[i] + out.velocity[i] * dt;
      });
    }
  }

 private:
  Tree<T> build(const PointMasses<T>& bodies) {
    const Builder<T> builder = memory_.builder(bodies);
    const auto exchange = [](int& place, int value) {
      return std::atomic_ref(place).exchange(value, std::memory_order_acq_rel);
    };
    sorter_.sort(builder.sorted, [&](Index i) { return Key<T>::of(bodies.position, i); }, MortonOrder{});
    for_each_body(bodies.n, [&](int i) { builder.measure_seam(i); });
    for_each_body(bodies.n, [&](int i) { builder.climb(i, exchange); });
    std::exclusive_scan(builder.start, builder.start + bodies.n + 1, builder.start, 0);
    for_each_body(bodies.n, [&](int i) { builder.place(i); });
    return builder.tree();
  }

  const TreeSimulation& simulation_;
  TreeMemory<T, Array> memory_;
  SampleSort<Key<T>> sorter_;
};

const auto registered = add_reference<BarnesHut, Reference>({
    .name = "omp",
    .idea = "the tree built on all threads, and one walk for a few vectors of bodies in Morton order",
    .techniques = {Technique::vectorization, Technique::spatial_blocking, Technique::fast_math_functions},
});

}  // namespace
}  // namespace dwarfbench::barnes_hut
