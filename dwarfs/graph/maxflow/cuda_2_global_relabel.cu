// Global relabelling: now and then, a breadth-first search sets every height to the true distance.
//
// Heights that rise by looking at neighbours lag far behind the distances, and send excess the wrong way. One
// search puts them right, and finds at once all the excess that is cut off. In Nsight Systems, the count of
// launches now follows the length of the paths, and not the size of the network.

#include "dwarfs/graph/maxflow/sweeps.cuh"

namespace dwarfbench::maxflow {
namespace {

template <class T> struct GlobalRelabel : Sweeping<T> {
  using Sweeping<T>::Sweeping;

  void drain(cudaStream_t stream) override {
    for (;;) {
      const int levels = this->search(stream);
      if (!this->any_active(stream)) return;
      this->take_rounds(std::max(levels, least_rounds), stream);
    }
  }
};

const auto registered = add_rung<Maxflow, GlobalRelabel>({
    .name = "cuda-2-global-relabel",
    .idea = "a breadth-first search makes the heights exact now and then",
    .techniques = {Technique::reduce_redundant_work},
    .kernels = {"push_all", "relabel_all", "find_active", "find_level"},
});

}  // namespace
}  // namespace dwarfbench::maxflow
