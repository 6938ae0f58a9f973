// The parts that the rungs are built from.
#pragma once

#include "dwarfs/dense/gemm/device.cuh"

namespace dwarfbench::gemm {

// One element of C, straight from global memory.
template <class T> __device__ void compute_element(Matrices<T> m, Index row, Index col) {
  if (!m.c.contains(row, col)) return;
  T sum = 0;
  for (Index l = 0; l < m.a.cols; ++l) sum += m.a(row, l) * m.b(l, col);
  m.c(row, col) = sum;
}

// Zeros beyond the edge add nothing to a product, so a partial tile needs no code of its own.
template <class T> __device__ T element_or_zero(DenseView<const T> matrix, Index row, Index col) {
  return matrix.contains(row, col) ? matrix(row, col) : 0;
}

// Rows * Cols multiply-adds from Rows + Cols values.
template <class T, int Rows, int Cols>
__device__ void add_outer_product(T (&sums)[Rows][Cols], const T (&a)[Rows], const T (&b)[Cols]) {
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
#pragma unroll
    for (int j = 0; j < Cols; ++j) sums[i][j] += a[i] * b[j];
  }
}

// The same in a zigzag, so that each multiply-add shares an operand with the one before. That one comes from
// a small cache, and spares the register banks a read.
template <class T, int Rows, int Cols>
__device__ void add_outer_product_in_zigzag(T (&sums)[Rows][Cols], const T (&a)[Rows], const T (&b)[Cols]) {
#pragma unroll
  for (int j = 0; j < Cols; ++j) {
#pragma unroll
    for (int down = 0; down < Rows; ++down) {
      const int i = j % 2 == 0 ? down : Rows - 1 - down;
      sums[i][j] += a[i] * b[j];
    }
  }
}

// A thread's share of a row of a tile, as packets that are `Lanes` packets apart. Neighbouring threads then
// hold neighbouring packets, which lie in different banks of shared memory.
template <class T, int Lanes> struct Interleaved {
  int first;

  __device__ Interleaved(int lane, int start = 0) : first(start + lane * Packet<T>::size) {}

  // Where the thread's element i is.
  __device__ int operator[](int i) const {
    constexpr int size = Packet<T>::size;
    return first + i / size * (Lanes * size) + i % size;
  }

  template <int Count> __device__ void load(T (&values)[Count], const T* row) const {
#pragma unroll
    for (int i = 0; i < Count; i += Packet<T>::size) {
      const auto packet = Packet<T>::load(row + (*this)[i]);
#pragma unroll
      for (int j = 0; j < Packet<T>::size; ++j) values[i + j] = packet[j];
    }
  }
};

// Sets C = alpha * sums + beta * C for a thread's part of the tile at `corner`, by packets where it can.
template <class T, int Rows, int Cols, class RowMap, class ColMap>
__device__ void store_sums(DenseView<T> c, Corner corner, RowMap rows, ColMap cols,
                           const T (&sums)[Rows][Cols], T alpha = 1, T beta = 0) {
  constexpr int size = Packet<T>::size;
  const bool by_packets = is_packet_aligned(c);
#pragma unroll
  for (int i = 0; i < Rows; ++i) {
    const Index row = corner.row + rows[i];
    T old[Cols];  // a load that followed a store would have to wait for it, so a row's loads go first
#pragma unroll
    for (int j = 0; j < Cols; ++j) {
      const Index col = corner.col + cols[j];
      old[j] = beta != 0 && c.contains(row, col) ? c(row, col) : 0;
    }
#pragma unroll
    for (int j = 0; j < Cols; j += size) {
      const Index col = corner.col + cols[j];
      Packet<T> packet;
      for (int e = 0; e < size; ++e)
        packet[e] = alpha * sums[i][j + e] + (beta == 0 ? T{-0.0} : beta * old[j + e]);
      if (by_packets && c.contains(row, col + size - 1)) {
        packet.store_global(&c(row, col));
        continue;
      }
      for (int e = 0; e < size; ++e) {
        if (c.contains(row, col + e)) c(row, col + e) = packet[e];
      }
    }
  }
}

}  // namespace dwarfbench::gemm
