// Lanes test different nodes, and list those that the warp then sums.
//
// In the rung before, half the instructions of a visit go on the walk, and 32 lanes repeat them, though most
// nodes are far from all the warp's bodies. Here each lane fetches another node, and tests it against the box
// round those bodies. Nodes that are far from the box join a list in shared memory, which is summed in a loop
// as plain as gravity's. Only the others are tested body by body, so each body still sums exactly its own
// nodes. In Nsight Compute, watch the instructions fall, and the share of multiply-adds rise.

#include "dwarfs/nbody/barnes_hut/walk_together.cuh"

namespace dwarfbench::barnes_hut {
namespace {

constexpr int most_pending = 192;

// Siblings, from `at` to before `end`, that the bodies of `lanes` have yet to visit.
struct Siblings {
  int at;
  int end;
  unsigned lanes;
};

// The box round the points of a warp's lanes.
template <class T> struct Box {
  Vec3<T> low, high;

  __device__ explicit Box(Vec3<T> point) : low(point), high(point) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      const auto other = [=](T x) { return __shfl_xor_sync(all_lanes, x, distance); };
      low = {min(low.x, other(low.x)), min(low.y, other(low.y)), min(low.z, other(low.z))};
      high = {max(high.x, other(high.x)), max(high.y, other(high.y)), max(high.z, other(high.z))};
    }
  }

  __device__ Vec3<T> nearest_to(Vec3<T> p) const {
    return {min(max(p.x, low.x), high.x), min(max(p.y, low.y), high.y), min(max(p.z, low.z), high.z)};
  }
};

// The lanes that have something take neighbouring places in a list.
struct Places {
  bool has;
  int own, count;

  __device__ explicit Places(bool has) : has(has) {
    const unsigned lanes = __ballot_sync(all_lanes, has);
    own = __popc(lanes & ((1U << lane_id()) - 1));
    count = __popc(lanes);
  }
};

// A node that a lane has fetched, and the lanes whose bodies visit it.
template <class T> struct Visit {
  PointMass<T> whole;
  T radius_squared;
  unsigned lanes;
};

template <class T> struct Lists {
  PointMass<T> far[2 * warp_size];  // a ring, which is summed a half at a time
  unsigned far_lanes[2 * warp_size];
  Visit<T> near[warp_size];
  unsigned takers[warp_size];      // of each near node
  Siblings pending[most_pending];  // a stack
};

// A block is one warp.
template <class T>
__global__ void __launch_bounds__(warp_size) walk_by_lists(Tree<T> tree, Vec3<T>* acceleration) {
  __shared__ Lists<T> lists;
  const Index i = global_thread();
  const Key<T> target = tree.sorted[min(i, tree.n - 1)];  // spare lanes repeat the last body
  const Box<T> box(target.position);
  const unsigned own_lane = 1U << lane_id();

  Vec3<T> total{}, sum{};
  const auto add_far = [&](int k) {
    const PointMass<T> source = lists.far[k];
    const Vec3<T> apart = source.position - target.position;
    const T weight = weight_of(source.mass, apart.squared(tree.softening_squared));
    add_if(lists.far_lanes[k] & own_lane, sum, apart, weight);
  };

  if (lane_id() == 0) lists.pending[0] = {0, tree.end(), all_lanes};
  int pending = 1, visits = 0;
  unsigned listed = 0, summed = 0;
  while (pending > 0) {
    __syncwarp();                              // the stack is written, and no lane still reads a list
    if (pending > most_pending - warp_size) {  // no room for what 32 more nodes could add
      const Siblings rest = lists.pending[--pending];
      total += walk_together(tree, target.position, rest.at, rest.end, rest.lanes & own_lane);
      continue;
    }

    const int taken = min(pending, warp_size);
    pending -= taken;
    const bool has_node = lane_id() < taken;
    const Siblings own = lists.pending[pending + (has_node ? lane_id() : 0)];
    const Node<T> node = tree.nodes[own.at];
    const bool is_far = Sighting<T>(box.nearest_to(node.whole.position), node.whole.position).is_far(node);
    const Places far(has_node && is_far), near(has_node && !is_far);
    if (far.has) {
      lists.far[(listed + far.own) % (2 * warp_size)] = node.whole;
      lists.far_lanes[(listed + far.own) % (2 * warp_size)] = own.lanes;
    }
    if (near.has) lists.near[near.own] = {node.whole, node.radius_squared, own.lanes};
    __syncwarp();  // the lists are written, and the stack is read

#pragma unroll 4
    for (int k = 0; k < near.count; ++k) {
      const Visit<T> visit = lists.near[k];
      const Sighting<T> seen(target.position, visit.whole.position);
      const bool takes = (seen.squared > visit.radius_squared) & ((visit.lanes & own_lane) != 0);
      add_if(takes, sum, seen.apart, weight_of(visit.whole.mass, seen.squared + tree.softening_squared));
      const unsigned takers = __ballot_sync(all_lanes, takes);
      if (lane_id() == 0) lists.takers[k] = takers;
    }
    __syncwarp();  // the takers are written

    const auto push = [&](bool has, Siblings siblings) {
      const Places places(has);
      if (has) lists.pending[pending + places.own] = siblings;
      pending += places.count;
    };
    const unsigned openers = near.has ? own.lanes & ~lists.takers[near.own] : 0;
    push(has_node && node.next < own.end, {node.next, own.end, own.lanes});
    push(openers != 0 && own.at + 1 < node.next, {own.at + 1, node.next, openers});

    if ((listed += far.count) - summed >= warp_size) {
#pragma unroll
      for (int k = 0; k < warp_size; ++k) add_far((summed & warp_size) + k);
      summed += warp_size;
    }
    if ((visits += taken) > visits_in_a_sum - 2 * warp_size) {
      total += sum;
      sum = {};
      visits = 0;
    }
  }
#pragma unroll 1
  for (; summed < listed; ++summed) add_far(summed % (2 * warp_size));
  if (i < tree.n) acceleration[target.body] = total + sum;
}

template <class T> struct ByLists : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void walk(const Tree<T>& tree, const Vec3<T>*, Vec3<T>* acceleration, cudaStream_t stream) override {
    walk_by_lists<<<blocks_for(tree.n, warp_size), warp_size, 0, stream>>>(tree, acceleration);
  }
};

const auto registered = add_rung<BarnesHut, ByLists>({
    .name = "cuda-4-lists",
    .idea = "lanes test different nodes against the warp's box, and list the far ones in shared memory",
    .techniques = {Technique::reduce_redundant_work, Technique::dedicated_memories, Technique::loop_unrolling,
                   Technique::warp_centric_programming},
    .kernels = {"walk_by_lists", "make_keys", "measure_seams", "join_runs", "place_nodes", "kick_and_drift"},
});

}  // namespace
}  // namespace dwarfbench::barnes_hut
