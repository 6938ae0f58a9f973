// Floyd-Warshall as written: a launch for each pivot, and a thread for each pair.
//
// The pivot's own row and column cannot change, so all pairs are independent. But a thread makes one addition
// and one comparison, and each launch reads the whole matrix. In Nsight Compute, see DRAM busy and the
// arithmetic units idle.

#include "dwarfs/graph/apsp/device.cuh"

namespace dwarfbench::apsp {
namespace {

constexpr int block_rows = 4;

template <class T> __global__ void through_pivot(DenseView<T> lengths, Index pivot) {
  const Corner corner = tile_corner(lengths.cols, block_rows, padding);
  const Index from = corner.row + threadIdx.y;
  const Index to = corner.col + threadIdx.x;
  const T detour = lengths(from, pivot) + lengths(pivot, to);
  if (detour < lengths(from, to)) lengths(from, to) = detour;
}

struct Naive {
  template <class T> static void solve(DenseView<T> lengths, cudaStream_t stream) {
    const unsigned blocks = tiles_for(lengths.rows, lengths.cols, block_rows, padding);
    for (Index pivot = 0; pivot < lengths.rows; ++pivot)
      through_pivot<<<blocks, dim3(padding, block_rows), 0, stream>>>(lengths, pivot);
  }
};

template <class T> using Rung = OnDevice<Naive, T>;

const auto registered = add_rung<Apsp, Rung>({
    .name = "cuda-1-naive",
    .idea = "a launch for each pivot, and a thread for each pair",
    .kernels = {"through_pivot"},
});

}  // namespace
}  // namespace dwarfbench::apsp
