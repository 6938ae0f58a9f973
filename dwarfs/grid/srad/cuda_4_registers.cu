// A warp keeps its patch in registers.
//
// The fused kernel moves no needless bytes, but spends its time on instructions: thirteen loads from shared
// memory a pixel, their indices, and a division. Here a lane loads 16 bytes of each row, finds north and
// south in its own registers, and gets west and east by shuffles; in f32 it multiplies by an approximate
// reciprocal. In Nsight Compute, see instructions a pixel fall, and device memory become the bottleneck.

#include "dwarfs/grid/srad/patch.cuh"

namespace dwarfbench::srad {
namespace {

template <class T>
__global__ void __launch_bounds__(Patch<T>::threads, Patch<T>::resident)
    step_patches(const __grid_constant__ FusedStep<T> step) {
  step.template report<Patch<T>::threads>(Patch<T>(step, blockIdx.x).advance());
}

template <class T> struct Registers : OneKernel<T> {
  using OneKernel<T>::OneKernel;
  void launch(const FusedStep<T>& step, cudaStream_t stream) override {
    step_patches<<<Patch<T>::blocks(step.to), Patch<T>::threads, 0, stream>>>(step);
  }
};

const auto registered = add_rung<Srad, Registers>({
    .name = "cuda-4-registers",
    .idea = "a warp keeps its patch in registers",
    .techniques = {Technique::register_blocking, Technique::warp_functions, Technique::vectorization,
                   Technique::fast_math_functions},
    .kernels = {"step_patches"},
});

}  // namespace
}  // namespace dwarfbench::srad
