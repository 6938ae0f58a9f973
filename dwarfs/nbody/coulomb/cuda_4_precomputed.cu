// What is constant along a row of the lattice, computed once.
//
// Of an interaction's eight arithmetic instructions, four make dy^2 + dz^2, which is the same for every point
// of a row. Here a warp keeps to one row. Its lanes share out a tile of atoms, and leave that term in shared
// memory, since a kernel cannot write to constant memory. In Nsight Compute, watch the special function unit
// (the XU pipe) take over from the issue slots as the limit.

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/coulomb/row_terms.cuh"

namespace dwarfbench::coulomb {
namespace {

template <class T>
__global__ void __launch_bounds__(warp_size) warp_per_row_piece(Summation<T> all, T* potential) {
  __shared__ RowTerms<T, 1> tile;
  const Corner corner = tile_corner(all.extent.n, 1, warp_size);
  const Index column = corner.col + lane_id();
  const Vec3<T> point[1] = {all.point(corner.row, column)};
  T total = 0;
  for (Index first = 0; first < all.extent.atoms; first += tile_size) {
    const int count = tile.load(all, first, point);
    T sum = 0;
#pragma unroll 4
    for (int group = 0; group < count; group += tile.group) {
      for (int j = group; j < group + tile.group; ++j) {
        const T dx = point[0].x - tile.x[j];
        sum += tile.charge[j] * fast_rsqrt(dx * dx + tile.off_row[0][j]);
      }
    }
    total += sum;
  }
  if (column < all.extent.n) potential[corner.row * all.extent.n + column] = total;
}

template <class T> struct Precomputed : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    warp_per_row_piece<<<tiles_for(all.rows(), all.extent.n, 1, warp_size), warp_size, 0, stream>>>(
        all, potential);
  }
};

const auto registered = add_rung<Coulomb, Precomputed>({
    .name = "cuda-4-precomputed",
    .idea = "what is constant along a row is computed once, into shared memory",
    .techniques = {Technique::precompute, Technique::reduce_redundant_work},
    .kernels = {"warp_per_row_piece"},
    .beats_model = "it computes once for a row what the model counts for every point",
});

}  // namespace
}  // namespace dwarfbench::coulomb
