// From sorted bodies to the nodes of the octree, in steps that treat all bodies at once, on a CPU or a GPU.
//
// A cell is a run of sorted bodies. Between each two neighbours is a seam, whose level is that of the
// smallest cube round both. Joining runs across the lowest seams first gives a binary tree, from the leaves
// up and with its masses (Apetrei, "Fast and simple agglomerative LBVH construction", 2014). A run is a cell
// of the octree when the seams at both its ends are higher than all inside.
#pragma once

#include "dwarfs/nbody/barnes_hut/tree.hpp"

namespace dwarfbench::barnes_hut {

// The sorted bodies from `first` to `last`.
template <class T> struct alignas(16) Run {
  Vec3<T> centre;  // of mass, from the first body, so that its error is small beside the cell's side
  T mass;
  int first;
  int last;
  int nodes;  // those inside it that start at `first`, and its own if it is a cell
};

// Seam i lies before sorted body i, so there are n + 1. Call the steps in order, each for every i below n.
template <class T> struct Builder {
  PointMasses<T> bodies;
  T theta;
  Key<T>* sorted;
  int* level;    // of each seam
  int* waiting;  // at each seam: the run that came first, as its seam, or -1 - i for body i; or 0
  Run<T>* runs;  // the one that was joined across each seam
  int* start;    // for each body, the count of nodes that start there; after a scan, the first of them
  Node<T>* nodes;

  DWARFBENCH_HOST_DEVICE void make_key(int i) const { sorted[i] = Key<T>::of(bodies.position, i); }

  // After the keys are sorted.
  DWARFBENCH_HOST_DEVICE void measure_seam(int i) const {
    if (i == 0) level[bodies.n] = outside, start[bodies.n] = 0;
    level[i] = i == 0 ? outside : level_between(sorted[i - 1].position, sorted[i].position);
    waiting[i] = 0;
  }

  // Of the two runs that meet at a seam, the first to come leaves its name and stops, and the second joins
  // them and goes on. So no thread ever waits. `exchange` is atomic, and orders the accesses round it.
  template <class Exchange> DWARFBENCH_HOST_DEVICE void climb(int i, Exchange exchange) const {
    int name = -1 - i;
    Run<T> run = run_named(name);
    while (run.first > 0 || run.last < bodies.n - 1) {
      const bool joins_right = is_lower(run.last + 1, run.first);
      const int seam = joins_right ? run.last + 1 : run.first;
      const int other = exchange(waiting[seam], name);
      if (other == 0) return;
      run = joins_right ? join(run, run_named(other)) : join(run_named(other), run);
      runs[seam] = run;
      name = seam;
    }
    start[0] = run.nodes;
  }

  // After an exclusive scan of `start`. Writes the nodes of body i and of seam i, where they have one.
  DWARFBENCH_HOST_DEVICE void place(int i) const {
    if (level[i] != point_level && level[i + 1] != point_level) write_node(run_named(-1 - i), point_level);
    if (i > 0 && is_whole(runs[i], level[i])) write_node(runs[i], level[i]);
  }

  Tree<T> tree() const { return {bodies.n, sorted, nodes, bodies.softening_squared}; }

 private:
  static constexpr int outside = root_level + 1;

  // Seams of one level are ranked as in a balanced tree, or many coincident bodies would join one by one.
  DWARFBENCH_HOST_DEVICE bool is_lower(int seam, int other) const {
    return level[seam] != level[other] ? level[seam] < level[other] : (seam & -seam) < (other & -other);
  }

  DWARFBENCH_HOST_DEVICE bool is_whole(const Run<T>& run, int highest_inside) const {
    return level[run.first] > highest_inside && level[run.last + 1] > highest_inside;
  }

  DWARFBENCH_HOST_DEVICE Run<T> run_named(int name) const {
    if (name > 0) return runs[name];
    const int i = -1 - name;
    return {{}, bodies.mass[sorted[i].body], i, i, 1};
  }

  // No longer run starts where the right one does, so its count is final. Coincident bodies make one node.
  DWARFBENCH_HOST_DEVICE Run<T> join(const Run<T>& left, const Run<T>& right) const {
    const int seam_level = level[right.first];
    start[right.first] = seam_level == point_level ? 0 : right.nodes;
    const Vec3<T> right_centre = sorted[right.first].position - sorted[left.first].position + right.centre;
    Run<T> run{left.centre, left.mass + right.mass, left.first, right.last, left.nodes};
    if (run.mass > 0) run.centre += (right_centre - left.centre) * (right.mass / run.mass);
    if (seam_level != point_level && is_whole(run, seam_level)) ++run.nodes;
    return run;
  }

  // Of the nodes that start at one body, the largest comes first.
  DWARFBENCH_HOST_DEVICE void write_node(const Run<T>& run, int cell_level) const {
    const Vec3<T> first = sorted[run.first].position;
    const Vec3<T> centre = first + run.centre;
    const T radius = opening_radius(first, centre, cell_level);
    nodes[start[run.first + 1] - run.nodes] = {{centre, run.mass}, radius * radius, start[run.last + 1]};
  }

  // The cube's middle may be no number of T, so distances from it go by way of a body inside.
  DWARFBENCH_HOST_DEVICE T opening_radius(Vec3<T> inside, Vec3<T> centre, int cell_level) const {
    if (cell_level == point_level) return 0;
    if (cell_level == root_level || theta == 0) return std::numeric_limits<T>::infinity();
    const T side = side_at<T>(cell_level);
    const auto from_middle = [side](T x) { return std::fmod(x, side) - std::copysign(side / 2, x); };
    const Vec3<T> offset =
        centre - inside + Vec3<T>{from_middle(inside.x), from_middle(inside.y), from_middle(inside.z)};
    return side / theta + std::sqrt(offset.squared());
  }
};

// Buffer is Array or DeviceBuffer. A tree has fewer cells than bodies.
template <class T, template <class> class Buffer> class TreeMemory {
 public:
  explicit TreeMemory(const TreeSimulation& simulation) : n_(simulation.n), theta_(simulation.theta) {}

  Builder<T> builder(const PointMasses<T>& bodies) {
    return {bodies,          theta_,       sorted_.data(), level_.data(),
            waiting_.data(), runs_.data(), start_.data(),  nodes_.data()};
  }

 private:
  Index n_;
  T theta_;
  Buffer<Key<T>> sorted_{n_};
  Buffer<int> level_{n_ + 1};
  Buffer<int> waiting_{n_};
  Buffer<Run<T>> runs_{n_};
  Buffer<int> start_{n_ + 1};
  Buffer<Node<T>> nodes_{2 * n_};
};

}  // namespace dwarfbench::barnes_hut
