// Neighbouring threads take neighbouring columns.
//
// Before, a warp's loads were scattered over 32 rows of A. With x and y swapped, its threads all read the
// same element of A, which is one broadcast, and 32 consecutive elements of B, which is one line. In Nsight
// Compute, watch sectors per request fall.

#include "dwarfs/dense/gemm/tiles.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int side = 32;

template <class T> __global__ void warp_along_row(Matrices<T> m) {
  const Corner corner = tile_corner(m.c.cols, side, side);
  compute_element(m, corner.row + threadIdx.y, corner.col + threadIdx.x);
}

template <class T> struct Coalesced : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    warp_along_row<<<this->tiles(side), dim3(side, side), 0, stream>>>(this->matrices());
  }
};

const auto registered = add_rung<Gemm, Coalesced, float, double>({
    .name = "cuda-2-coalesced",
    .idea = "neighbouring threads take neighbouring columns",
    .techniques = {Technique::coalesced_access},
    .kernels = {"warp_along_row"},
});

}  // namespace
}  // namespace dwarfbench::gemm
