// The atoms in constant memory.
//
// A global load hands each of a warp's 32 lanes its own copy of the atom, and those copies keep L1 busier
// than the arithmetic keeps its units. The constant cache reads one value for the whole warp. It holds 64 KB,
// so the atoms pass through it in chunks, and each chunk's launch adds to the map. In Nsight Compute, watch
// L1 throughput fall to nearly nothing.

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/coulomb/device.cuh"

namespace dwarfbench::coulomb {
namespace {

constexpr int threads = 256;
template <class T> constexpr Index most_atoms = 65536 / sizeof(Atom<T>);

// Both precisions share the one bank.
union Chunk {
  Atom<float> f32[most_atoms<float>];
  Atom<double> f64[most_atoms<double>];

  __device__ const Atom<float>* atoms(float) const { return f32; }
  __device__ const Atom<double>* atoms(double) const { return f64; }
};
__constant__ Chunk chunk;

template <class T> __global__ void add_chunk(Summation<T> all, int count, bool is_first, T* potential) {
  const Index i = global_thread();
  if (i >= all.extent.points()) return;
  const Vec3<T> point = all.point(i / all.extent.n, i % all.extent.n);
  potential[i] = add_terms(is_first ? T{} : potential[i], chunk.atoms(T{}), count, [&](Atom<T> atom) {
    return atom.charge * fast_rsqrt((point - atom.position).squared(all.softening_squared));
  });
}

template <class T> class Constant : public OnDevice<T> {
 public:
  Constant(const Extent& extent, const Tuning& tuning)
      : OnDevice<T>(extent), chunk_size_(std::min<Index>(tuning["chunk"], most_atoms<T>)) {}

 private:
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    for (Index first = 0; first < all.extent.atoms; first += chunk_size_) {
      const Index count = std::min(chunk_size_, all.extent.atoms - first);
      CUDA_CHECK(cudaMemcpyToSymbolAsync(chunk, all.atoms + first, count * sizeof(Atom<T>), 0,
                                         cudaMemcpyDeviceToDevice, stream));
      add_chunk<<<blocks_for(all.extent.points(), threads), threads, 0, stream>>>(all, count, first == 0,
                                                                                  potential);
    }
  }

  Index chunk_size_;
};

const auto registered = add_rung<Coulomb, Constant>({
    .name = "cuda-3-constant",
    .idea = "the atoms in constant memory, a chunk at a time",
    .techniques = {Technique::dedicated_memories},
    .kernels = {"add_chunk"},
    .tunables = {{"chunk", {128, 512, 4096}}},
});

}  // namespace
}  // namespace dwarfbench::coulomb
