// Row blocks (across_ranks.hpp), with spmv's best format and the fused kernels on each rank.

#include "common/mpi/on_gpu.cuh"
#include "dwarfs/sparse/best_format.cuh"
#include "dwarfs/sparse/cg/across_ranks.hpp"
#include "dwarfs/sparse/cg/fused.cuh"

namespace dwarfbench::cg {
namespace {

// One rank's sums do not say whether the solve is over.
struct Silent {
  __device__ void operator()(bool /*is_over*/) const {}
};

template <class T> class GpuPasses : public FusedPasses<T, Silent> {
 public:
  GpuPasses(Vectors<T> v, Scalars* scalars, Stopping stopping)
      : FusedPasses<T, Silent>(v, scalars, stopping), p_(v.p), q_(v.q), pq_(&scalars->pq), dot_(v.n) {}

  void dot(cudaStream_t stream) const { dot_(p_, q_, pq_, stream); }

 private:
  const T* p_;
  const T* q_;
  double* pq_;
  Dot<T> dot_;
};

template <class T> using Variant = AcrossRanks<T, OnGpu, sparse::BestFormat<T>, GpuPasses<T>>;

const auto registered = add_distributed<Cg, Variant>({
    .name = "mpi-cuda",
    .idea = "row blocks, with one exchange and two sums an iteration",
    .techniques = {Technique::kernel_fusion, Technique::sparse_matrix_formats},
    .kernels = {"gather_border", "start_solve", "dot_product", "update_residual", "advance_solution"},
    .beats_model = narrow_beats_model,
});

}  // namespace
}  // namespace dwarfbench::cg
