// The bands of halos.hpp, with the kernel of cuda-6-relay on each, or on an older card that of cuda-5-deep.

#include "common/mpi/on_gpu.cuh"
#include "dwarfs/grid/hotspot/halos.hpp"
#include "dwarfs/grid/hotspot/relay.cuh"

namespace dwarfbench::hotspot {
namespace {

template <class T> struct Local {
  static constexpr int margin = gpu_margin;
  static bool can_relay() { return current_gpu().code_architecture >= 80; }
  static int depth() { return can_relay() ? relay_depth : gpu_depth<T>; }
  static void advance(const Pass<T>& pass, cudaStream_t stream) {
    can_relay() ? advance_by_relay<FivePoints<T>>(pass, stream) : advance_on_gpu(pass, stream);
  }
};

template <class T> using OnRanks = Bands<T, OnGpu, Local<T>>;

const auto registered = add_distributed<Hotspot, OnRanks>({
    .name = "mpi-cuda",
    .idea = "bands of rows, whose halos travel while the interior advances",
    .kernels = {"relay_strips", "deep_strips", "mirror_ring"},
    .beats_model = "it takes several steps in each pass over memory, and the model counts one",
});

}  // namespace
}  // namespace dwarfbench::hotspot
