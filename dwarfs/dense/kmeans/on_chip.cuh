// The kernels that rungs 3 and 4 bring. They take any shape, so the later rungs fall back on them.
#pragma once

#include "dwarfs/dense/kmeans/two_kernels.cuh"

namespace dwarfbench::kmeans {
namespace {

template <class T, class Layout>
__global__ void __launch_bounds__(block_threads) assign_by_tiles(Pass<T> pass, Layout point) {
  constexpr int width = 32, depth = 32;  // clusters and dimensions
  constexpr int packet = Packet<T>::size;
  __shared__ __align__(16) T tile[depth][width + packet];
  const Index i = min(global_thread(), pass.points.rows - 1);  // spare threads must reach the barriers
  Nearest<T> nearest;
  for (Label first = 0; first < pass.centroids.rows; first += width) {
    T squares[width] = {};
    for (Index top = 0; top < pass.points.cols; top += depth) {
      __syncthreads();  // all have finished with the last tile
      for (int e = threadIdx.x; e < width * depth; e += block_threads)
        tile[e % depth][e / depth] =
            gemm::element_or_zero(pass.centroids, first + e / depth, top + e % depth);
      __syncthreads();
      const int cols = min(Index{depth}, pass.points.cols - top);
#pragma unroll 4
      for (int col = 0; col < cols; ++col) {
        const T x = point(i, top + col);
#pragma unroll
        for (int j = 0; j < width; j += packet) {
          const auto c = Packet<T>::load(&tile[col][j]);
          for (int e = 0; e < packet; ++e) squares[j + e] += (x - c[e]) * (x - c[e]);
        }
      }
    }
#pragma unroll
    for (int j = 0; j < width; ++j) {
      if (first + j < pass.centroids.rows) nearest.offer(squares[j], first + j);
    }
  }
  if (i == global_thread()) pass.labels[i] = nearest.label;
}

constexpr Index points_of_a_block = 16384;
constexpr Index most_private_clusters = 48 * 1024 / sizeof(double);

// A block makes one column of the totals, for a stretch of the points. Neighbouring blocks have the same
// stretch, so they find its labels in L2.
template <class T, class Layout> __global__ void add_privately(Pass<T> pass, Layout point) {
  double* sums = dynamic_shared<double>();
  const auto [first, col] = tile_corner(pass.totals.cols, points_of_a_block, 1);
  for (int j = threadIdx.x; j < pass.totals.rows; j += block_threads) sums[j] = 0;
  __syncthreads();
  const Index end = min(first + points_of_a_block, pass.points.rows);
  for (Index i = first + threadIdx.x; i < end; i += block_threads)
    atomicAdd(&sums[pass.labels[i]], col < pass.points.cols ? point(i, col) : 1);
  __syncthreads();
  for (int j = threadIdx.x; j < pass.totals.rows; j += block_threads) {
    if (sums[j] != 0) atomicAdd(&pass.totals(j, col), sums[j]);
  }
}

// With too many clusters for shared memory, few threads meet at any one total anyway.
template <class T, class Layout>
void assign_then_add(const Pass<T>& pass, Layout point, cudaStream_t stream) {
  const unsigned blocks = blocks_for(pass.points.rows, block_threads);
  assign_by_tiles<<<blocks, block_threads, 0, stream>>>(pass, point);
  if (pass.totals.rows > most_private_clusters) {
    add_atomically<<<blocks, block_threads, 0, stream>>>(pass, point);
  } else {
    add_privately<<<tiles_for(pass.points.rows, pass.totals.cols, points_of_a_block, 1), block_threads,
                    pass.totals.rows * sizeof(double), stream>>>(pass, point);
  }
}

}  // namespace
}  // namespace dwarfbench::kmeans
