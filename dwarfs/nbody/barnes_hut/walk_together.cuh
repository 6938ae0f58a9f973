// One warp's walk for its 32 bodies. cuda_3_warp.cu explains the method.
#pragma once

#include "dwarfs/nbody/barnes_hut/device.cuh"

namespace dwarfbench::barnes_hut {

// The pull of the nodes from `at` to before `end`, on the lanes that want it. Every lane must take part.
template <class T>
__device__ Vec3<T> walk_together(const Tree<T>& tree, Vec3<T> target, int at, int end, bool wanted) {
  int wakes_at = wanted ? at : end;
  Vec3<T> total{};
  while (at < end) {
    Vec3<T> sum{};
#pragma unroll 8
    for (int visit = 0; visit < visits_in_a_sum && at < end; ++visit) {
      const Node<T> node = tree.nodes[at];
      const Sighting<T> seen(target, node.whole.position);
      const bool awake = at >= wakes_at;
      const bool takes = awake & seen.is_far(node);
      add_if(takes, sum, seen.apart, weight_of(node.whole.mass, seen.squared + tree.softening_squared));
      if (takes) wakes_at = node.next;
      at = __any_sync(all_lanes, awake && !takes) ? at + 1 : node.next;
    }
    total += sum;
  }
  return total;
}

}  // namespace dwarfbench::barnes_hut
