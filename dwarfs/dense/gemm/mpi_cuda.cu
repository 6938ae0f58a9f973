// SUMMA around the kernel of cuda-6-pipelined, or in f64 that of cuda-7-tensor-mma.

#include "common/mpi/on_gpu.cuh"
#include "dwarfs/dense/gemm/summa.hpp"

namespace dwarfbench::gemm {
namespace {

template <class T> class MpiCuda : public Summa<T, OnGpu> {
 public:
  using Summa<T, OnGpu>::Summa;

 private:
  void multiply(const Multiplication<T>& product, GpuLink& /*link*/, cudaStream_t stream) override {
    if constexpr (std::is_same_v<T, double>) {
      if (can_multiply_on_tensor_cores()) return multiply_on_tensor_cores(product, stream);
    }
    multiply_on_gpu(product, stream);
  }
};

const auto registered = add_distributed<Gemm, MpiCuda, float, double>({
    .name = "mpi-cuda",
    .idea = "SUMMA on a grid of ranks, around a tuned kernel",
    .techniques = {Technique::spatial_blocking, Technique::prefetching, Technique::host_communication},
    .kernels = {"pipelined", "by_mma"},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::gemm
