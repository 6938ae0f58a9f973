// Feeds a warp's tensor-core instructions: the pipeline of cuda-6-pipelined, with both tiles row-major.
#pragma once

#include "common/gpu/async_copy.cuh"
#include "dwarfs/dense/gemm/device.cuh"

namespace dwarfbench::gemm {

// A warp reads a few elements from each of several rows at once. The padding puts those in different banks.
template <class T, int Rows, int Cols> struct alignas(32) Padded {
  static constexpr int pitch = Cols + (sizeof(T) == 8 ? 4 : 8);
  T at[Rows][pitch];

  // Starts copying the tile at the view's corner, with zeros for what lies beyond its edges.
  template <int Threads> __device__ void start_copy(DenseView<const T> from) {
    constexpr int size = Packet<T>::size, across = Cols / size;
    const int col = threadIdx.x % across * size;
    const bool whole = from.contains(Rows - 1, Cols - 1);
    const auto copy_packet = [&](int row, const T* source, int elements) {
      copy_async(reinterpret_cast<Packet<T>*>(&at[row][col]), reinterpret_cast<const Packet<T>*>(source),
                 elements * sizeof(T));
    };
    if (whole && is_packet_aligned(from)) {
      const T* source = &from(threadIdx.x / across, col);
#pragma unroll
      for (int row = 0; row < Rows; row += Threads / across)
        copy_packet(row + threadIdx.x / across, source + row * from.pitch, size);
      return;
    }
#pragma unroll 1
    for (int row = threadIdx.x / across; row < Rows; row += Threads / across) {
      const int inside = from.contains(row, col) ? min(Index{size}, from.cols - col) : 0;
      if (is_packet_aligned(from)) {
        copy_packet(row, inside > 0 ? &from(row, col) : from.data, inside);
      } else if constexpr (sizeof(T) >= 4) {  // smaller elements come only in aligned matrices
        for (int e = 0; e < size; ++e)
          copy_async(&at[row][col + e], e < inside ? &from(row, col + e) : from.data,
                     e < inside ? sizeof(T) : 0);
      }
    }
  }
};

template <class T, int Rows, int Cols, int Depth> struct PaddedTiles {
  static constexpr int depth = Depth;
  Padded<T, Rows, Depth> a;
  Padded<T, Depth, Cols> b;
};

// Calls multiply(tiles) for each pair of tiles on the way along k, while the next ones arrive.
template <class Tiles, int Stages, int Threads, class T, class Multiply>
__device__ void for_each_pair(DenseView<const T> a, DenseView<const T> b, Corner corner, Multiply multiply) {
  auto* stages = dynamic_shared<Tiles>();
  const int steps = static_cast<int>(ceil_div(a.cols, Tiles::depth));
  const auto fetch = [&](int step) {
    if (step < steps) {
      const Range rest{Index{step} * Tiles::depth, a.cols};
      stages[step % Stages].a.template start_copy<Threads>(a.part({corner.row, a.rows}, rest));
      stages[step % Stages].b.template start_copy<Threads>(b.part(rest, {corner.col, b.cols}));
    }
    commit_copies();
  };

#pragma unroll 1
  for (int step = 0; step < Stages - 1; ++step) fetch(step);
  for (int step = 0; step < steps; ++step) {
    wait_for_copies<Stages - 2>();
    __syncthreads();  // this step's tiles have arrived, and all have finished with the last step's
    fetch(step + Stages - 1);
    multiply(stages[step % Stages]);
  }
}

}  // namespace dwarfbench::gemm
