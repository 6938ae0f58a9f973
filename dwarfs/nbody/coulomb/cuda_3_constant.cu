// The atoms in constant memory.
//
// A global load hands each of a warp's 32 lanes its own copy of the atom, and those copies keep L1 busier
// than the arithmetic keeps its units. The constant cache reads one value for the whole warp. Constant memory
// holds 64 KB, so the atoms pass through it in chunks, and each chunk's launch adds to the map. Its cache is
// far smaller still: warps that drift apart evict each other's atoms, and the rung is then slower than the
// one before. In Nsight Compute, watch L1 throughput fall to nearly nothing.

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/coulomb/device.cuh"

namespace dwarfbench::coulomb {
namespace {

constexpr int threads = 1024;
template <class T> constexpr Index chunk_size = 65536 / sizeof(Atom<T>);

// Both precisions share the one bank.
union Chunk {
  Atom<float> f32[chunk_size<float>];
  Atom<double> f64[chunk_size<double>];

  __device__ const Atom<float>* atoms(float) const { return f32; }
  __device__ const Atom<double>* atoms(double) const { return f64; }
};
__constant__ Chunk chunk;

template <class T>
__global__ void __launch_bounds__(threads)
    add_chunk(Summation<T> all, int count, bool is_first, T* potential) {
  const Index i = global_thread();
  const bool is_point = i < all.extent.points();
  const Vec3<T> point = all.point(i / all.extent.n, i % all.extent.n);
  T total = is_point && !is_first ? potential[i] : 0;
  for (int first = 0; first < count; first += tile_size) {
    __syncthreads();  // only to keep the block's warps on the same atoms
    total = add_terms(total, chunk.atoms(T{}) + first, min(count - first, tile_size), [&](Atom<T> atom) {
      return atom.charge * fast_rsqrt((point - atom.position).squared(all.softening_squared));
    });
  }
  if (is_point) potential[i] = total;
}

template <class T> struct Constant : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    for (Index first = 0; first < all.extent.atoms; first += chunk_size<T>) {
      const Index count = std::min(chunk_size<T>, all.extent.atoms - first);
      CUDA_CHECK(cudaMemcpyToSymbolAsync(chunk, all.atoms + first, count * sizeof(Atom<T>), 0,
                                         cudaMemcpyDeviceToDevice, stream));
      add_chunk<<<blocks_for(all.extent.points(), threads), threads, 0, stream>>>(all, count, first == 0,
                                                                                  potential);
    }
  }
};

const auto registered = add_rung<Coulomb, Constant>({
    .name = "cuda-3-constant",
    .idea = "the atoms in constant memory, a chunk at a time",
    .techniques = {Technique::dedicated_memories},
    .kernels = {"add_chunk"},
});

}  // namespace
}  // namespace dwarfbench::coulomb
