// Every other step runs from the bottom of the image to the top.
//
// Memory is now the bottleneck, and the statistics forbid several steps a pass. But when a step ends, the L2
// cache holds the last rows that it wrote. A step that starts from the top has evicted them before it gets
// there; this one starts where the last one ended. In Nsight Compute, with --cache-control none, see the
// hit rate of L2 rise.

#include "dwarfs/grid/srad/patch.cuh"

namespace dwarfbench::srad {
namespace {

template <class T>
__global__ void __launch_bounds__(Patch<T>::threads, Patch<T>::resident)
    step_to_and_fro(const __grid_constant__ FusedStep<T> step) {
  const unsigned stack = step.number % 2 == 0 ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  step.template report<Patch<T>::threads>(Patch<T>(step, stack).advance());
}

template <class T> struct ToAndFro : OneKernel<T> {
  using OneKernel<T>::OneKernel;
  void launch(const FusedStep<T>& step, cudaStream_t stream) override {
    step_to_and_fro<<<Patch<T>::blocks(step.to), Patch<T>::threads, 0, stream>>>(step);
  }
};

const auto registered = add_rung<Srad, ToAndFro>({
    .name = "cuda-5-to-and-fro",
    .idea = "a step starts on the rows that the last one left in the cache",
    .techniques = {Technique::spatial_blocking},
    .kernels = {"step_to_and_fro"},
    .beats_model = "each step finds the last one's final rows in the L2 cache",
});

}  // namespace
}  // namespace dwarfbench::srad
