// One thread's walk for one body.
#pragma once

#include "dwarfs/nbody/barnes_hut/device.cuh"

namespace dwarfbench::barnes_hut {

template <class T> __device__ Vec3<T> walk_alone(const Tree<T>& tree, Vec3<T> target) {
  Vec3<T> total{};
  for (int at = 0, end = tree.end(); at < end;) {
    Vec3<T> sum{};
    for (int visit = 0; visit < visits_in_a_sum && at < end; ++visit) {
      const Node<T> node = tree.nodes[at];
      const Sighting<T> seen(target, node.whole.position);
      add_if(seen.is_far(node), sum, seen.apart,
             weight_of(node.whole.mass, seen.squared + tree.softening_squared));
      at = seen.is_far(node) ? node.next : at + 1;
    }
    total += sum;
  }
  return total;
}

}  // namespace dwarfbench::barnes_hut
