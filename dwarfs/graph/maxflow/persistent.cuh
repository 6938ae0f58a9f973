// A whole search inside a cooperative kernel, with a barrier across the grid for each level.
#pragma once

#include <cooperative_groups.h>

#include "common/gpu/cooperative_launch.cuh"
#include "dwarfs/graph/maxflow/lists.cuh"

namespace dwarfbench::maxflow {

// A barrier costs more with each block, so a multiprocessor has one, as large as it can be.
inline constexpr int persistent_threads = 1024;

inline Index persistent_blocks(Vertex vertices) {
  return std::min<Index>(ceil_div(vertices, persistent_threads), current_gpu().multiprocessors);
}

__device__ inline void wait_for_grid() { cooperative_groups::this_grid().sync(); }

// Takes empty lists. Returns the count of levels.
template <class T, class Active>
__device__ Height search_levels(const Preflow<T>& state, const Lists& levels, const Active& active) {
  start_search(state, levels, active);
  for (Height level = 1;; ++level) {
    wait_for_grid();
    if (*levels[level].size == 0) return level;
    expand_level(state, levels, level, active);
  }
}

// With as many blocks as the card holds at once, or `most_blocks`.
template <class... Arguments>
void launch_resident(void (*kernel)(Arguments...), Index most_blocks, int block_threads, cudaStream_t stream,
                     Arguments... arguments) {
  const auto blocks = static_cast<int>(std::min<Index>(most_blocks, resident_blocks(kernel, block_threads)));
  launch_cooperatively(kernel, blocks, block_threads, stream, arguments...);
}

}  // namespace dwarfbench::maxflow
