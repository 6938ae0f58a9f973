// Slabs around the transform of the top rung.

#include "common/gpu/launch.cuh"
#include "common/mpi/on_gpu.cuh"
#include "dwarfs/spectral/fft/slabs.hpp"

namespace dwarfbench::fft {
namespace {

constexpr int side = warp_size;
constexpr int rows_at_once = 8;

// A tile turns in shared memory, so that a warp both reads and writes along a row.
template <class Point> __global__ void transpose_tiles(DenseView<const Point> from, DenseView<Point> to) {
  __shared__ Point tile[side][side + 1];  // the spare column spreads a column over the banks
  const auto [top, left] = tile_corner(from.cols, side, side);
  const int lane = threadIdx.x;
  for (int i = threadIdx.y; i < side; i += rows_at_once) {
    if (from.contains(top + i, left + lane)) tile[i][lane] = from(top + i, left + lane);
  }
  __syncthreads();
  for (int i = threadIdx.y; i < side; i += rows_at_once) {
    if (to.contains(left + i, top + lane)) to(left + i, top + lane) = tile[lane][i];
  }
}

template <class Point> void transpose(DenseView<const Point> from, DenseView<Point> to, cudaStream_t stream) {
  if (from.rows * from.cols == 0) return;
  transpose_tiles<<<tiles_for(from.rows, from.cols, side, side), dim3(side, rows_at_once), 0, stream>>>(from,
                                                                                                        to);
}

template <class T> struct MpiCuda : Slabs<T, OnGpu> {
  MpiCuda(const Dimensions& shape, const Group& group)
      : Slabs<T, OnGpu>(shape, group, {plan_on_gpu<T>, transpose<Complex<T>>}) {}
};

const auto registered = add_distributed<Fft, MpiCuda>({
    .name = "mpi-cuda",
    .idea = "slabs and all-to-alls, around the transform of the top rung",
    .techniques = {Technique::coalesced_access, Technique::host_communication},
    .kernels = {"transpose_tiles", "power_of_two_pass", "mixed_radix_pass", "bluestein_pass", "chirp_and_pad",
                "apply_filter", "chirp_and_cut", "four_steps_in_cluster", "rader_pass", "pipelined_passes"},
});

}  // namespace
}  // namespace dwarfbench::fft
