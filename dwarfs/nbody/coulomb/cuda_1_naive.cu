// One thread per lattice point, reading every atom from global memory.
//
// The sum has no dependences, no divergence and next to no traffic, since all the lanes of a warp read the
// same atom. What makes it hard is the count of pairs, atoms times points, so that every instruction of the
// inner loop shows. In Nsight Compute, see DRAM throughput near zero and the issue slots busy.

#include "dwarfs/nbody/coulomb/device.cuh"

namespace dwarfbench::coulomb {
namespace {

constexpr int threads = 256;

template <class T> __global__ void thread_per_point(Summation<T> all, T* potential) {
  const Index i = global_thread();
  if (i >= all.extent.points()) return;
  const Vec3<T> point = all.point(i / all.extent.n, i % all.extent.n);
  potential[i] = add_terms(T{}, all.atoms, all.extent.atoms, [&](Atom<T> atom) {
    return atom.charge / sqrt((point - atom.position).squared(all.softening_squared));
  });
}

template <class T> struct Naive : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    thread_per_point<<<blocks_for(all.extent.points(), threads), threads, 0, stream>>>(all, potential);
  }
};

const auto registered = add_rung<Coulomb, Naive>({
    .name = "cuda-1-naive",
    .idea = "one thread per lattice point, reading the atoms from global memory",
    .kernels = {"thread_per_point"},
});

}  // namespace
}  // namespace dwarfbench::coulomb
