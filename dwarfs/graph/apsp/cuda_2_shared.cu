// Blocked Floyd-Warshall, with tiles in shared memory (Katz and Kider, Graphics Hardware 2008).
//
// A pass over the matrix for each pivot is bound by DRAM. But once the paths among 32 pivots are known, and
// then those to and from them, any other tile can take all 32 at once, from two tiles in shared memory. In
// Nsight Compute, see the DRAM bytes of a whole run fall as many times, and shared memory become the limit.

#include "dwarfs/graph/apsp/device.cuh"

namespace dwarfbench::apsp {
namespace {

constexpr int side = 32;

template <class T>
__global__ void __launch_bounds__(side* side) close_in_shared(DenseView<T> lengths, unsigned pivot) {
  __shared__ T tile[side][side];
  const int y = threadIdx.y;
  const int x = threadIdx.x;
  T& own = lengths(Index{pivot} * side + y, Index{pivot} * side + x);
  tile[y][x] = own;
  for (int k = 0; k < side; ++k) {
    __syncthreads();  // row and column k are complete, and this step leaves them alone
    const T detour = tile[y][k] + tile[k][x];
    if (detour < tile[y][x]) tile[y][x] = detour;
  }
  own = tile[y][x];
}

template <class T>
__global__ void __launch_bounds__(side* side)
    relax_in_shared(DenseView<T> lengths, Phase phase, unsigned pivot) {
  __shared__ T to_pivots[side][side];
  __shared__ T from_pivots[side][side];
  const Corner corner = own_tile(phase, pivot, side);
  const int y = threadIdx.y;
  const int x = threadIdx.x;
  to_pivots[y][x] = lengths(corner.row + y, Index{pivot} * side + x);
  from_pivots[y][x] = lengths(Index{pivot} * side + y, corner.col + x);
  T best = lengths(corner.row + y, corner.col + x);
  __syncthreads();
  for (int k = 0; k < side; ++k) best = shorter(best, to_pivots[y][k] + from_pivots[k][x]);
  lengths(corner.row + y, corner.col + x) = best;
}

struct InShared {
  template <class T> static void solve(DenseView<T> lengths, cudaStream_t stream) {
    const auto others = static_cast<unsigned>(lengths.rows / side - 1);
    const dim3 threads(side, side);
    for (unsigned pivot = 0; pivot <= others; ++pivot) {
      close_in_shared<<<1, threads, 0, stream>>>(lengths, pivot);
      relax_in_shared<<<dim3(others, 2), threads, 0, stream>>>(lengths, Phase::cross, pivot);
      relax_in_shared<<<dim3(others, others), threads, 0, stream>>>(lengths, Phase::rest, pivot);
    }
  }
};

template <class T> using Rung = OnDevice<InShared, T>;

const auto registered = add_rung<Apsp, Rung>({
    .name = "cuda-2-shared",
    .idea = "32 pivots at a time, on tiles in shared memory",
    .techniques = {Technique::spatial_blocking, Technique::dedicated_memories},
    .kernels = {"relax_in_shared", "close_in_shared"},
});

}  // namespace
}  // namespace dwarfbench::apsp
