// cuBLAS has no p-norm, so it gives A x, as a single slice, and the kernels of rung 8 do the rest.

#include "common/gpu/cublas.cuh"
#include "common/workload/precisions.hpp"
#include "dwarfs/dense/pnorm/device_finish.cuh"

namespace dwarfbench::pnorm {
namespace {

template <class T> struct Cublas : AddsSlicesOnDevice<T> {
  explicit Cublas(const Spec& spec) : AddsSlicesOnDevice<T>(spec, spec.k) {}

  // cuBLAS is column-major, where our A reads as its transpose, of k x n.
  void multiply(const SystemView<T>& system, Slices<T> slices, cudaStream_t stream) override {
    const DenseView<const T> a = system.a;
    const T one = 1;
    const T zero = 0;
    const auto gemv = routine_for<T>(cublasSgemv_64, cublasDgemv_64);
    CUBLAS_CHECK(gemv(blas.on(stream), CUBLAS_OP_T, a.cols, a.rows, &one, a.data, a.pitch, system.x, 1, &zero,
                      slices.sums, 1));
  }

  CublasHandle blas;
};

const auto registered = add_library<Pnorm, Cublas>({
    .name = "cublas",
    .idea = "cublasSgemv or cublasDgemv, then the sums of rung 8",
    .version = cublas_version,
});

}  // namespace
}  // namespace dwarfbench::pnorm
