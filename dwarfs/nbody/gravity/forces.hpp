// One evaluation of the forces, and the best kernels of this workload for others to call.
#pragma once

#include "dwarfs/nbody/gravity/gravity.hpp"

namespace dwarfbench::gravity {

template <class T> using AllPairs = PointMasses<T>;

// The pairs of tiles, each once. Tiles sit on a ring, and each meets itself and the half of the ring that
// lies ahead of it. On a ring of even length, the opposite tile is met only by the first half of the tiles.
struct TilePairs {
  Index tiles;

  DWARFBENCH_HOST_DEVICE Index count() const { return tiles * (tiles + 1) / 2; }
  DWARFBENCH_HOST_DEVICE Index first(Index pair) const { return pair % tiles; }
  DWARFBENCH_HOST_DEVICE Index second(Index pair) const { return (pair % tiles + pair / tiles) % tiles; }
};

// A share of the pairs. The accelerations from all the shares add up to the whole.
struct Share {
  int part = 0;
  int parts = 1;
};

// Each overwrites all n accelerations.
template <class T> void accelerate_on_cpu(const AllPairs<T>& bodies, Vec3<T>* acceleration, Share share = {});
template <class T>
void accelerate_on_gpu(const AllPairs<T>& bodies, Vec3<T>* acceleration, cudaStream_t stream,
                       Share share = {});

}  // namespace dwarfbench::gravity
