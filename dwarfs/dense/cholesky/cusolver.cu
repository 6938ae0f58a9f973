#include "dwarfs/dense/cholesky/device.cuh"
#include "dwarfs/dense/solver_library.cuh"

namespace dwarfbench::cholesky {
namespace {

template <class T> struct Cusolver : OnDevice<T> {
  static constexpr cudaDataType type = dense::solver_type<T>;
  static constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

  explicit Cusolver(const Order& order) : OnDevice<T>(order) {
    CUSOLVER_CHECK(cusolverDnXpotrf_bufferSize(solver.on(nullptr), solver.params, lower, a.rows, type, a.data,
                                               a.pitch, type, &solver.device_bytes, &solver.host_bytes));
    solver.allocate();
  }

  void run(cudaStream_t stream) override {
    CUSOLVER_CHECK(cusolverDnXpotrf(solver.on(stream), solver.params, lower, a.rows, type, a.data, a.pitch,
                                    type, solver.on_device.data(), solver.device_bytes, solver.on_host.data(),
                                    solver.host_bytes, this->failed_pivot_.data()));
  }

  DenseView<T> a = this->columns();
  dense::Solver solver;
};

const auto registered = add_library<Cholesky, Cusolver>({
    .name = "cusolver",
    .idea = "cusolverDnXpotrf, on the lower triangle",
    .unit = ComputeUnit::tensor_in_f64,
    .version = dense::cusolver_version,
});

}  // namespace
}  // namespace dwarfbench::cholesky
