// 16-byte loads, without bank conflicts.
//
// Before, a thread's values of A lay in a column, a load each, and its 8 columns of B put neighbouring
// threads 32 bytes apart, so that they met in the same banks. Here A's tile is stored transposed, so both
// operands load as packets, and a thread's packets interleave with its neighbours'. Global memory is read by
// packets too. In Nsight Compute, watch load instructions and shared-memory bank conflicts fall.

#include "dwarfs/dense/gemm/tiles.cuh"

namespace dwarfbench::gemm {
namespace {

constexpr int side = 128;
constexpr int patch = 8;
constexpr int depth = 16;
constexpr int across = side / patch;
constexpr int threads = across * across;

// Rows on the device are padded to whole packets, so one that starts inside the matrix can be loaded.
template <class T> __device__ Packet<T> packet_or_zeros(DenseView<const T> matrix, Index row, Index col) {
  Packet<T> packet{};
  if (matrix.contains(row, col)) packet = Packet<T>::load(&matrix(row, col));
  for (int e = 1; e < packet.size; ++e) packet[e] = col + e < matrix.cols ? packet[e] : 0;
  return packet;
}

template <class T>
__global__ void __launch_bounds__(threads, sizeof(T) == 4 ? 2 : 1) packet_patches(Matrices<T> m) {
  constexpr int size = Packet<T>::size;
  constexpr int rounds = side * depth / size / threads;
  __shared__ __align__(16)
      T a_tile[depth][side + size];  // padded, to spread the transposing stores over the banks
  __shared__ __align__(16) T b_tile[depth][side];
  const Corner corner = tile_corner(m.c.cols, side, side);
  const Interleaved<T, across> rows(threadIdx.x / across);
  const Interleaved<T, across> cols(threadIdx.x % across);

  T sums[patch][patch] = {};
  for (Index first = 0; first < m.a.cols; first += depth) {
#pragma unroll
    for (int round = 0; round < rounds; ++round) {
      const int a_row = threadIdx.x / 2;  // two threads a row read one whole sector
      const int a_col = (2 * round + threadIdx.x % 2) * size;
      const int i = (round * threads + threadIdx.x) * size;
      const auto a = packet_or_zeros(m.a, corner.row + a_row, first + a_col);
      const auto b = packet_or_zeros(m.b, first + i / side, corner.col + i % side);
      for (int e = 0; e < size; ++e) a_tile[a_col + e][a_row] = a[e];
      b.store(&b_tile[i / side][i % side]);
    }
    __syncthreads();
#pragma unroll
    for (int l = 0; l < depth; ++l) {
      T a[patch];
      T b[patch];
      rows.load(a, a_tile[l]);
      cols.load(b, b_tile[l]);
      add_outer_product(sums, a, b);
    }
    __syncthreads();
  }
  store_sums(m.c, corner, rows, cols, sums);
}

template <class T> struct Vectors : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override {
    packet_patches<<<this->tiles(side), threads, 0, stream>>>(this->matrices());
  }
};

const auto registered = add_rung<Gemm, Vectors, float, double>({
    .name = "cuda-5-vectors",
    .idea = "16-byte loads without bank conflicts",
    .techniques = {Technique::vectorization, Technique::dedicated_memories},
    .kernels = {"packet_patches"},
});

}  // namespace
}  // namespace dwarfbench::gemm
