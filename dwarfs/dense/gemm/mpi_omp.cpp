// SUMMA around the reference's kernel.

#include "common/mpi/on_host.hpp"
#include "dwarfs/dense/gemm/summa.hpp"

namespace dwarfbench::gemm {
namespace {

template <class T> class MpiOmp : public Summa<T, OnHost> {
 public:
  using Summa<T, OnHost>::Summa;

 private:
  // The kernel takes a slab of k at a time in any case. Between two slabs, MPI gets its turn.
  void multiply(const Multiplication<T>& product, HostLink& link, cudaStream_t /*stream*/) override {
    constexpr Index depth = CpuMultiplier<T>::default_depth;
    const auto& [alpha, a, b, beta, c, part] = product;
    for (Index first = 0; first < a.cols; first += depth) {
      const Range slab{first, std::min(first + depth, a.cols)};
      kernel_({alpha, a.part({0, a.rows}, slab), b.part(slab, {0, b.cols}), first == 0 ? beta : 1, c});
      link.keep_moving();
    }
  }

  CpuMultiplier<T> kernel_;
};

const auto registered = add_distributed<Gemm, MpiOmp, float, double>({
    .name = "mpi-omp",
    .idea = "SUMMA on a grid of ranks, around the reference's kernel",
    .techniques = {Technique::spatial_blocking, Technique::prefetching},
});

}  // namespace
}  // namespace dwarfbench::gemm
