#include "common/gpu/cublas.cuh"
#include "dwarfs/dense/gemm/device.cuh"

namespace dwarfbench::gemm {
namespace {

template <class T> struct Cublas : OnDevice<T> {
  using OnDevice<T>::OnDevice;

  // cuBLAS is column-major, where our C = A B reads as C' = B' A'.
  void run(cudaStream_t stream) override {
    const auto [a, b, c] = this->matrices();
    const SumOf<T> one = 1;
    const SumOf<T> zero = 0;
    constexpr bool is_f64 = std::is_same_v<T, double>;
    constexpr cudaDataType sums = is_f64 ? CUDA_R_64F : CUDA_R_32F;
    constexpr cudaDataType factors = std::is_same_v<T, Bf16> ? CUDA_R_16BF : sums;
    CUBLAS_CHECK(cublasGemmEx_64(blas.on(stream), CUBLAS_OP_N, CUBLAS_OP_N, c.cols, c.rows, a.cols, &one,
                                 b.data, factors, b.pitch, a.data, factors, a.pitch, &zero, c.data, sums,
                                 c.pitch, is_f64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
                                 CUBLAS_GEMM_DEFAULT));
  }

  CublasHandle blas;
};

const auto registered = add_library<Gemm, Cublas>({
    .name = "cublas",
    .idea = "cublasGemmEx, without TF32",
    .unit = ComputeUnit::tensor_in_f64,
    .version = cublas_version,
});

}  // namespace
}  // namespace dwarfbench::gemm
