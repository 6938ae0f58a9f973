// The hardware's reciprocal square root.
//
// A correctly rounded root and a quotient are each a short routine with a branch, and together most of the
// loop. The special function unit gives 1 / sqrt in one instruction, within two units in the last place. In
// Nsight Compute, watch the executed instructions fall to about ten an interaction.

#include "common/gpu/rsqrt.cuh"
#include "dwarfs/nbody/coulomb/device.cuh"

namespace dwarfbench::coulomb {
namespace {

constexpr int threads = 256;

template <class T> __global__ void point_by_rsqrt(Summation<T> all, T* potential) {
  const Index i = global_thread();
  if (i >= all.extent.points()) return;
  const Vec3<T> point = all.point(i / all.extent.n, i % all.extent.n);
  potential[i] = add_terms(T{}, all.atoms, all.extent.atoms, [&](Atom<T> atom) {
    return atom.charge * fast_rsqrt((point - atom.position).squared(all.softening_squared));
  });
}

template <class T> struct Rsqrt : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void sum(const Summation<T>& all, T* potential, cudaStream_t stream) override {
    point_by_rsqrt<<<blocks_for(all.extent.points(), threads), threads, 0, stream>>>(all, potential);
  }
};

const auto registered = add_rung<Coulomb, Rsqrt>({
    .name = "cuda-2-rsqrt",
    .idea = "the hardware's reciprocal square root",
    .techniques = {Technique::fast_math_functions},
    .kernels = {"point_by_rsqrt"},
});

}  // namespace
}  // namespace dwarfbench::coulomb
