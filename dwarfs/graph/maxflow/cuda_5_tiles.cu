// For grids: a block takes many steps on a tile in shared memory.
//
// A round moves excess by one pixel, and costs two barriers across the grid and a chain of loads from L2:
// list, offsets, head, height, room. In a grid the neighbours are known, and a step inside a tile costs one
// barrier across a block. In Nsight Compute, see the stalls on global loads go. The search is still that of
// rung 4.

#include "dwarfs/graph/maxflow/persistent.cuh"
#include "dwarfs/graph/maxflow/tiles.cuh"

namespace dwarfbench::maxflow {
namespace {

// In place of a list of active vertices.
struct TileMarker {
  const Tiles& tiles;
  bool& found;

  __device__ void append(Vertex v) const { found = tiles.active[tiles.of_pixel(v)] = true; }
  __device__ void flush() const {}
};

__global__ void __launch_bounds__(persistent_threads, 1)
    search_pixels(Preflow<int> state, Lists levels, Tiles tiles, Findings* findings) {
  bool found = false;
  const Height depth = search_levels(state, levels, TileMarker{tiles, found});
  if (__syncthreads_or(found) && threadIdx.x == 0) *findings = {1, depth / tile_side};
}

struct ListSearch : Tiled {
  explicit ListSearch(const Network<int>& network) : Tiled(network, 16) {}

  void search(Findings* findings, cudaStream_t stream) override {
    CUDA_CHECK(cudaMemsetAsync(tiles.active, false, tiles.count(), stream));
    launch_resident(search_pixels, persistent_blocks(state.vertices), persistent_threads, stream, state,
                    levels.emptied(stream), tiles, findings);
  }

  ListBuffers levels{state.vertices};
};

template <class T> using Rung = ListSearch;

const auto registered = add_rung<Maxflow, Rung, std::int32_t>({
    .name = "cuda-5-tiles",
    .idea = "for grids: many steps on a tile in shared memory",
    .techniques = {Technique::spatial_blocking, Technique::dedicated_memories,
                   Technique::reduce_synchronization},
    .kernels = {"discharge_tiles", "search_pixels"},
});

}  // namespace
}  // namespace dwarfbench::maxflow
