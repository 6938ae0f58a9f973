#include "dwarfs/dense/lu/device.cuh"
#include "dwarfs/dense/solver_library.cuh"

namespace dwarfbench::lu {
namespace {

template <class T> struct Cusolver : OnDevice<T> {
  static constexpr cudaDataType type = dense::solver_type<T>;

  explicit Cusolver(const Order& order) : OnDevice<T>(order) {
    CUSOLVER_CHECK(cusolverDnXgetrf_bufferSize(solver.on(nullptr), solver.params, a.rows, a.rows, type,
                                               a.data, a.pitch, type, &solver.device_bytes,
                                               &solver.host_bytes));
    solver.allocate();
  }

  void run(cudaStream_t stream) override {
    CUSOLVER_CHECK(cusolverDnXgetrf(solver.on(stream), solver.params, a.rows, a.rows, type, a.data, a.pitch,
                                    this->pivots(), type, solver.on_device.data(), solver.device_bytes,
                                    solver.on_host.data(), solver.host_bytes, zero_pivot.data()));
  }

  void download(Factorization<T>& out) override {
    OnDevice<T>::download(out);
    for (Index& row : out.pivots) --row;  // it counts from one
  }

  DenseView<T> a = this->columns();
  dense::Solver solver;
  DeviceBuffer<int> zero_pivot{1};  // the factorization is complete even so
};

const auto registered = add_library<Lu, Cusolver>({
    .name = "cusolver",
    .idea = "cusolverDnXgetrf",
    .unit = ComputeUnit::tensor_in_f64,
    .version = dense::cusolver_version,
});

}  // namespace
}  // namespace dwarfbench::lu
