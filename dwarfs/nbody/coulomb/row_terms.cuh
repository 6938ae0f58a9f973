// A tile of atoms in shared memory, as a few rows of the lattice see them. A block is one warp, so that no
// warp ever waits for another.
#pragma once

#include "dwarfs/nbody/coulomb/device.cuh"

namespace dwarfbench::coulomb {

template <class T, int Rows> struct alignas(16) RowTerms {
  static constexpr int group = 16 / sizeof(T);  // atoms whose terms come in one load

  T x[tile_size];
  T charge[tile_size];
  T off_row[Rows][tile_size];

  // The whole warp calls this, with a point of each row. Returns the count of atoms, padded to whole groups.
  __device__ int load(const Summation<T>& all, Index first, const Vec3<T> (&point)[Rows]) {
    const int count = round_up(min(all.extent.atoms - first, Index{tile_size}), group);
    __syncwarp();  // no lane still reads the tile before
#pragma unroll
    for (int pass = 0; pass < tile_size / warp_size; ++pass) {
      const int j = pass * warp_size + lane_id();
      const Atom<T> atom = all.atom(first + j);
      x[j] = atom.position.x;
      charge[j] = atom.charge;
      for (int row = 0; row < Rows; ++row) off_row[row][j] = all.off_row(point[row], atom.position);
    }
    __syncwarp();  // every lane's part has arrived
    return count;
  }
};

}  // namespace dwarfbench::coulomb
