// One kernel a step, which recomputes what it would have had to wait for.
//
// Six values in seven that went through memory only passed from one kernel to the next. Here a block loads a
// tile with a ghost zone, and computes for itself the row and column of coefficients that belong to its
// neighbours. It sums the new squares as it stores them, which is the next step's statistics. In Nsight
// Compute, on an image beyond L2, DRAM traffic should fall from 56 bytes a pixel to 8 in f32.

#include "dwarfs/grid/srad/fused.cuh"

namespace dwarfbench::srad {
namespace {

constexpr int threads = 256;
constexpr int tile_rows = 32;
constexpr int tile_cols = 64;

// Calls visit(row, col) on this thread's share of a rectangle.
template <int Rows, int Cols, class Visit> __device__ void share_out(Visit visit) {
#pragma unroll
  for (int first = 0; first < Rows * Cols; first += threads) {
    const unsigned i = first + threadIdx.x;
    if (i < Rows * Cols) visit(i / Cols, i % Cols);
  }
}

template <class T> __global__ void __launch_bounds__(threads) step_tile(const FusedStep<T> step) {
  // The ghost zone is one pixel wide above and to the left, and two below and to the right.
  __shared__ T u[tile_rows + 3][tile_cols + 3];
  __shared__ T c[tile_rows + 1][tile_cols + 1];
  const Corner corner = tile_corner(step.to.cols, tile_rows, tile_cols);
  const Diffusivity<T> diffusivity = step.diffusivity();
  const auto around = [&](int row, int col) {
    return differences(u[row + 1][col + 1], u[row][col + 1], u[row + 2][col + 1], u[row + 1][col],
                       u[row + 1][col + 2]);
  };

  share_out<tile_rows + 3, tile_cols + 3>([&](int row, int col) {
    u[row][col] =
        step.from(clamped(corner.row + row - 1, step.to.rows), clamped(corner.col + col - 1, step.to.cols));
  });
  __syncthreads();
  share_out<tile_rows + 1, tile_cols + 1>(
      [&](int row, int col) { c[row][col] = diffusivity(u[row + 1][col + 1], around(row, col)); });
  __syncthreads();

  T squares = 0;
  share_out<tile_rows, tile_cols>([&](int row, int col) {
    if (!step.to.contains(corner.row + row, corner.col + col)) return;
    const T next = diffused(u[row + 1][col + 1], around(row, col), c[row][col], c[row + 1][col],
                            c[row][col + 1], step.rate);
    step.to(corner.row + row, corner.col + col) = next;
    squares += next * next;
  });
  step.template report<threads>(squares);
}

template <class T> struct Fused : OneKernel<T> {
  using OneKernel<T>::OneKernel;
  void launch(const FusedStep<T>& step, cudaStream_t stream) override {
    step_tile<<<tiles_for(step.to.rows, step.to.cols, tile_rows, tile_cols), threads, 0, stream>>>(step);
  }
};

const auto registered = add_rung<Srad, Fused>({
    .name = "cuda-3-fused",
    .idea = "one kernel a step, which recomputes its neighbours' coefficients",
    .techniques = {Technique::kernel_fusion, Technique::recompute, Technique::spatial_blocking,
                   Technique::dedicated_memories},
    .kernels = {"step_tile"},
});

}  // namespace
}  // namespace dwarfbench::srad
