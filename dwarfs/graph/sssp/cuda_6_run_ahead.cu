// Blocks run ahead: each expands the near vertices that it finds, at once, from a queue in shared memory.
//
// So far a round advances every path by one arc, for two grid barriers and a pass over the pending marks.
// But relaxations are right in any order, so a block need not wait for the others. Where a round has too few
// arcs to keep the GPU busy, each block follows its own paths to the edge of the window, and a step costs it
// two trips to memory and one __syncthreads. Whatever is far, has many arcs or does not fit is left pending,
// as before. In Nsight Compute, watch stalls at barriers give way to stalls on memory (long scoreboard).

#include <cooperative_groups.h>

#include "common/gpu/cooperative_launch.cuh"
#include "dwarfs/graph/sssp/window.cuh"

namespace dwarfbench::sssp {
namespace {

constexpr int capacity = 1024;
constexpr int most_degree = 16;  // a vertex with more arcs would hold up its block
constexpr int most_steps = 32;   // so that no block keeps the grid waiting for long
constexpr int lanes_per_vertex = 4;

struct Visit {
  Index first_arc;
  int degree;
  Vertex vertex;
};

// A step reads one queue and fills the other. A third size is cleared meanwhile, so one barrier will do.
struct BlockQueues {
  Visit visits[2][capacity];
  int sizes[3];
};

template <class T> __device__ void run_ahead(Search<T>& search, Index round, Window<T> is_near) {
  __shared__ BlockQueues queues;
  if (threadIdx.x < 3) queues.sizes[threadIdx.x] = 0;
  __syncthreads();

  int step = 0;
  const auto improve = [&](Vertex head, T candidate) {
    const Range arcs = search.graph.arcs_of(head);  // in flight together with the atomic
    if (!lower(&search.distances[head], candidate)) return;
    if (step < most_steps && arcs.size() <= most_degree && is_near(candidate, arcs.size())) {
      const int slot = atomicAdd(&queues.sizes[(step + 1) % 3], 1);
      if (slot < capacity) {
        queues.visits[(step + 1) % 2][slot] = {arcs.begin, static_cast<int>(arcs.size()), head};
        return;
      }
    }
    search.postpone(head, candidate);
  };
  expand(search.graph, search.distances, search.frontier, search.tally(round).picked, improve);

  for (step = 1;; ++step) {
    __syncthreads();
    const int size = min(queues.sizes[step % 3], capacity);
    if (size == 0) return;
    if (threadIdx.x == 0) queues.sizes[(step + 2) % 3] = 0;
    for (int i = threadIdx.x / lanes_per_vertex; i < size; i += blockDim.x / lanes_per_vertex) {
      const Visit visit = queues.visits[step % 2][i];
      const T distance = __ldcg(&search.distances[visit.vertex]);  // from L2, where the atomics take place
#pragma unroll 1
      for (int k = threadIdx.x % lanes_per_vertex; k < visit.degree; k += lanes_per_vertex) {
        const Index arc = visit.first_arc + k;
        improve(search.graph.neighbours[arc], distance + search.graph.weights[arc]);
      }
    }
  }
}

template <class T>
__global__ void __launch_bounds__(round_threads, round_blocks)
    rounds_running_ahead(Search<T> search, Widths<T> widths, Vertex source) {
  const auto grid = cooperative_groups::this_grid();
  search.start(source);
  for (Index round = 1;; ++round) {
    grid.sync();
    if (search.tally(round - 1).lowest == unreached<T>) return;
    const Window<T> window = widths.window_of(search, round);
    search.pick(round, window);
    grid.sync();
    if (widths.is_busy(search.tally(round).picked)) {
      search.relax_picked(round);
    } else {
      run_ahead(search, round, window);
    }
    search.report_lowest(round);
  }
}

template <class T> struct RunAhead : InRounds<T> {
  explicit RunAhead(const WeightedGraph<T>& host) : InRounds<T>(host), widths(host) {}

  void search(Vertex source, T* distances, cudaStream_t stream) override {
    launch_cooperatively(rounds_running_ahead<T>, blocks, round_threads, stream, this->state(distances),
                         widths, source);
  }

  Widths<T> widths;
  int blocks = this->blocks_of(rounds_running_ahead<T>);
};

template <class T> using Rung = OnDevice<RunAhead<T>, T>;

const auto registered = add_rung<Sssp, Rung>({
    .name = "cuda-6-run-ahead",
    .idea = "between barriers, each block follows its near vertices through a queue in shared memory",
    .techniques = {Technique::reduce_synchronization, Technique::dedicated_memories,
                   Technique::inter_block_synchronization},
    .kernels = {"rounds_running_ahead"},
});

}  // namespace

template <class T> std::unique_ptr<DeviceSearch<T>> make_device_search(const WeightedGraph<T>& graph) {
  return std::make_unique<RunAhead<T>>(graph);
}

template std::unique_ptr<DeviceSearch<float>> make_device_search(const WeightedGraph<float>&);
template std::unique_ptr<DeviceSearch<double>> make_device_search(const WeightedGraph<double>&);

}  // namespace dwarfbench::sssp
