// Each pair once, for both bodies.
//
// The rung before issues little but arithmetic, so only less arithmetic can help. By Newton's third law, two
// bodies share their distance and its inverse cube: 17 instructions serve both, in place of 26. The trouble
// is the reaction, since 32 lanes that read one source would all have to add to it. So each lane takes a
// different source, and the sources go round the warp with their reactions, which travel by shuffles. In
// Nsight Compute, watch the instructions fall by a third, and the special function unit's by half. What
// remains shows as dispatch stalls: a multiply-add that reads three registers waits for their banks.

#include "dwarfs/nbody/gravity/device.cuh"
#include "dwarfs/nbody/gravity/warp_tile.cuh"

namespace dwarfbench::gravity {
namespace {

// A block is one warp, and takes one pair of tiles.
template <class T>
__global__ void __launch_bounds__(warp_size, least_resident_warps)
    each_pair_once(AllPairs<T> bodies, Vec3<T>* acceleration, TilePairs pairs, Index first_pair) {
  const Index first_target = pairs.first(first_pair + blockIdx.x) * tile_size;
  const Index first_source = pairs.second(first_pair + blockIdx.x) * tile_size;

  Targets<T> targets;
#pragma unroll
  for (int b = 0; b < rows; ++b) targets.body[b] = bodies.body(first_target + b * warp_size + lane_id());

  __shared__ PointMass<T> ring[2 * warp_size];  // twice over, so that lane + turn needs no wrapping
#pragma unroll 1
  for (int row = 0; row < rows; ++row) {
    const Index j = first_source + row * warp_size + lane_id();
    ring[lane_id()] = ring[lane_id() + warp_size] = bodies.body(j);
    __syncwarp();
    if (first_source == first_target) {  // here each pair comes up twice, so the reactions are dropped
      targets.template meet<true>(ring, bodies.softening_squared, row);
    } else {
      const Vec3<T> reaction = targets.template meet<false>(ring, bodies.softening_squared, row);
      if (j < bodies.n) atomic_add(acceleration[j], reaction);
    }
    __syncwarp();  // no lane still reads the ring
  }

#pragma unroll
  for (int b = 0; b < rows; ++b) {
    const Index i = first_target + b * warp_size + lane_id();
    if (i < bodies.n) atomic_add(acceleration[i], targets.sum[b]);
  }
}

template <class T> struct Symmetric : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void accelerate(const AllPairs<T>& bodies, Vec3<T>* acceleration, cudaStream_t stream) override {
    accelerate_on_gpu(bodies, acceleration, stream);
  }
};

const auto registered = add_rung<Gravity, Symmetric>({
    .name = "cuda-5-symmetric",
    .idea = "each pair once for both bodies, with reactions passed round the warp",
    .techniques = {Technique::reduce_redundant_work, Technique::warp_functions,
                   Technique::warp_centric_programming, Technique::register_blocking},
    .kernels = {"each_pair_once", "kick_and_drift"},
    .beats_model = "it computes each pair once for both bodies, and the model counts it twice",
});

}  // namespace

template <class T>
void accelerate_on_gpu(const AllPairs<T>& bodies, Vec3<T>* acceleration, cudaStream_t stream, Share share) {
  CUDA_CHECK(cudaMemsetAsync(acceleration, 0, bodies.n * sizeof(Vec3<T>), stream));
  const TilePairs pairs{ceil_div(bodies.n, tile_size)};
  const Range mine = share_of(pairs.count(), share.part, share.parts);
  if (mine.size() == 0) return;
  each_pair_once<<<blocks_for(mine.size(), 1), warp_size, 0, stream>>>(bodies, acceleration, pairs,
                                                                       mine.begin);
}

template void accelerate_on_gpu(const AllPairs<float>&, Vec3<float>*, cudaStream_t, Share);
template void accelerate_on_gpu(const AllPairs<double>&, Vec3<double>*, cudaStream_t, Share);

}  // namespace dwarfbench::gravity
