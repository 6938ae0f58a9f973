// The steps of a search inside one kernel, with a barrier across the grid after each.
#pragma once

#include <cooperative_groups.h>

#include "common/gpu/cooperative_launch.cuh"
#include "dwarfs/graph/bfs/workspace.cuh"

namespace dwarfbench::bfs {

// Steps take turns with three tallies. While one is added to, slow threads may still be reading the last, so
// it is the third that can be cleared.
inline constexpr int tally_turns = 3;

// Every thread has its own copy, and all take the same steps, since all read the same tallies.
struct GridSearch {
  WorkspaceView work;
  Tally* tallies;
  Frontier frontier;
  Depth level = 0;
  int turn = 0;

  __device__ GridSearch(WorkspaceView work, Tally* tallies, Vertex source)
      : work(work), tallies(tallies), frontier{work.queue, 0} {
    start(work.marks, source, work.queue, tally());
    move_to_next_frontier();
  }

  __device__ Tally* tally() const { return tallies + turn; }

  // Waits for the whole grid, and returns what the step counted.
  __device__ Tally finish_step() {
    const Tally* counted = tally();
    turn = (turn + 1) % tally_turns;
    if (global_thread() == 0) *tally() = 0;
    cooperative_groups::this_grid().sync();
    return *counted;
  }

  __device__ void move_to_next_frontier() { frontier = {frontier.end(), finish_step()}; }

  // One level top-down, or bottom-up for as many as it pays.
  __device__ void advance() {
    if (frontier.arcs() < work.thresholds.arcs) {
      top_down(work.marks, frontier, ++level, tally());
    } else {
      do {
        work.swap_sets();
        bottom_up(work.marks, work.incoming, work.earlier, ++level, tally());
      } while (static_cast<Index>(finish_step()) >= work.thresholds.found);
      queue_last_level(work.marks, work.earlier, frontier.end(), tally());
    }
    move_to_next_frontier();
  }
};

// A block on each multiprocessor.
template <class... Arguments>
void launch_resident(void (*kernel)(Arguments...), cudaStream_t stream, Arguments... arguments) {
  launch_cooperatively(kernel, current_gpu().multiprocessors, block_threads, stream, arguments...);
}

}  // namespace dwarfbench::bfs
