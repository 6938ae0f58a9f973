// Three kernels a step, with the statistics finished on the host.
//
// A pixel depends on its neighbours' coefficients, and each coefficient on the whole image. The plain way to
// wait for other blocks is to end the kernel, so a step is cut in three. Fourteen values a pixel go through
// memory where two would do, and the card idles while a number travels to the host and back. In Nsight
// Systems, see the gap after every sum_squares.

#include "dwarfs/grid/srad/stored.cuh"

namespace dwarfbench::srad {
namespace {

template <class T> struct ThroughHost : ThreeKernels<T> {
  using ThreeKernels<T>::ThreeKernels;

  void conclude(const double* squares, double per_pixel, Diffusivity<T>* diffusivity,
                cudaStream_t stream) override {
    double sum = 0;
    CUDA_CHECK(cudaMemcpyAsync(&sum, squares, sizeof sum, cudaMemcpyDeviceToHost, stream));
    CUDA_CHECK(cudaStreamSynchronize(stream));
    on_host = Diffusivity<T>(sum * per_pixel);
    CUDA_CHECK(cudaMemcpyAsync(diffusivity, &on_host, sizeof on_host, cudaMemcpyHostToDevice, stream));
  }

  Diffusivity<T> on_host;
};

const auto registered = add_rung<Srad, ThroughHost>({
    .name = "cuda-1-three-kernels",
    .idea = "three kernels a step, with the statistics finished on the host",
    .techniques = {Technique::coalesced_access},
    .kernels = {"sum_squares", "store_coefficients", "update_pixels"},
});

}  // namespace
}  // namespace dwarfbench::srad
