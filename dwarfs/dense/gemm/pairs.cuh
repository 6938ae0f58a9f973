// A persistent grid of clusters, each of two blocks whose tiles lie one above the other.
#pragma once

#include "common/gpu/cluster_memory.cuh"
#include "dwarfs/dense/gemm/bands.cuh"
#include "dwarfs/dense/gemm/warpgroups.cuh"

namespace dwarfbench::gemm {

inline constexpr int pair = 2;

// `order` is of the pairs' tiles. visit(corner) gets this block's half of each, which may lie beyond C.
template <class Visit> __device__ void for_each_tile_of_pair(const Bands& order, Visit visit) {
  for (unsigned tile = blockIdx.x / pair; tile < order.tiles(); tile += gridDim.x / pair) {
    const Corner both = order.corner(tile);
    visit(Corner{both.row + blockIdx.x % pair * tile_rows, both.col});
  }
}

// As many pairs as the card holds at once, or as there are tiles.
template <class Kernel>
ClusterLaunch launch_of_pairs(Kernel kernel, const Bands& order, std::size_t shared_bytes) {
  ClusterLaunch launch{order.tiles(), pair, specialized_threads, shared_bytes};
  launch.clusters = std::min<Index>(launch.clusters, launch.prepare(kernel));
  if (launch.clusters == 0) throw Skip("the card has no room for a cluster of two such blocks");
  return launch;
}

}  // namespace dwarfbench::gemm
