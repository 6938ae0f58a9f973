// One thread per element of C.
//
// The obvious kernel, with the obvious mistake: threadIdx.x picks the row. A warp's 32 threads then read A at
// addresses a whole row apart, and each fetches a 32-byte sector to use one element of it.
// In Nsight Compute, see 16 sectors per request or more, where 4 would do.

#include "dwarfs/dense/gemm/tiles.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int side = 32;

template <class T> __global__ void thread_per_element(Matrices<T> m) {
  const Corner corner = tile_corner(m.c.cols, side, side);
  compute_element(m, corner.row + threadIdx.x, corner.col + threadIdx.y);
}

template <class T> struct Naive : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    thread_per_element<<<this->tiles(side), dim3(side, side), 0, stream>>>(this->matrices());
  }
};

const auto registered = add_rung<Gemm, Naive, float, double>({
    .name = "cuda-1-naive",
    .idea = "one thread per element of C",
    .kernels = {"thread_per_element"},
});

}  // namespace
}  // namespace dwarfbench::gemm
