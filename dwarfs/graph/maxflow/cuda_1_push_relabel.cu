// Goldberg and Tarjan's push-relabel, with a thread per vertex.
//
// Each vertex looks only at its neighbours, so all can work at once. But excess that can no longer reach the
// sink does not know it. It goes back and forth, and lifts the vertices a step or two a round, until they are
// as high as the network has vertices. In Nsight Systems, see the count of launches grow with the pixels.

#include "dwarfs/graph/maxflow/sweeps.cuh"

namespace dwarfbench::maxflow {
namespace {

constexpr int most_vertices = 1 << 13;
constexpr int most_rounds = 1 << 18;

template <class T> struct Plain : Sweeping<T> {
  explicit Plain(const Network<T>& network) : Sweeping<T>(small_enough(network)) {}

  static const Network<T>& small_enough(const Network<T>& network) {
    if (network.vertices() <= most_vertices) return network;
    throw Skip(cat("stranded excess must climb a step for each of the ", network.vertices(),
                   " vertices, and this rung is kept to ", most_vertices));
  }

  void drain(cudaStream_t stream) override {
    CUDA_CHECK(cudaMemsetAsync(this->state.heights, 0, this->state.vertices * sizeof(Height), stream));
    int rounds = 0;
    for (; this->any_active(stream); rounds += least_rounds) {
      if (rounds == most_rounds) throw Skip(cat("excess is still climbing after ", rounds, " rounds"));
      this->take_rounds(least_rounds, stream);
    }
    this->search(stream);  // for the cut
  }
};

const auto registered = add_rung<Maxflow, Plain>({
    .name = "cuda-1-push-relabel",
    .idea = "a thread per vertex pushes and relabels, round after round",
    .kernels = {"push_all", "relabel_all", "find_active", "find_level"},
});

}  // namespace
}  // namespace dwarfbench::maxflow
