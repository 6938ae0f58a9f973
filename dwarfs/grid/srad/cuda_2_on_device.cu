// The statistics stay on the device.
//
// Every step waited for a round trip to the host, which costs more than the kernels on an image of ordinary
// size. Here one thread of the card finishes the statistics, so the host can queue all the steps at once. In
// Nsight Systems, see the gaps close. A large image gains little: it is bound by the stored arrays.

#include "dwarfs/grid/srad/stored.cuh"

namespace dwarfbench::srad {
namespace {

template <class T>
__global__ void find_diffusivity(const double* squares, double per_pixel, Diffusivity<T>* diffusivity) {
  *diffusivity = Diffusivity<T>(*squares * per_pixel);
}

template <class T> struct WithoutHost : ThreeKernels<T> {
  using ThreeKernels<T>::ThreeKernels;

  void conclude(const double* squares, double per_pixel, Diffusivity<T>* diffusivity,
                cudaStream_t stream) override {
    find_diffusivity<<<1, 1, 0, stream>>>(squares, per_pixel, diffusivity);
  }
};

const auto registered = add_rung<Srad, WithoutHost>({
    .name = "cuda-2-on-device",
    .idea = "the statistics stay on the device",
    .techniques = {Technique::host_communication, Technique::reduce_synchronization},
    .kernels = {"sum_squares", "find_diffusivity", "store_coefficients", "update_pixels"},
});

}  // namespace
}  // namespace dwarfbench::srad
