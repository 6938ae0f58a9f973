#include "dwarfs/dense/qr/device.cuh"
#include "dwarfs/dense/solver_library.cuh"

namespace dwarfbench::qr {
namespace {

template <class T> struct Cusolver : OnDevice<T> {
  static constexpr cudaDataType type = dense::solver_type<T>;

  explicit Cusolver(const Order& order) : OnDevice<T>(order) {
    CUSOLVER_CHECK(cusolverDnXgeqrf_bufferSize(solver.on(nullptr), solver.params, order.n, order.n, type,
                                               a.data, a.pitch, type, this->tau(), type, &solver.device_bytes,
                                               &solver.host_bytes));
    solver.allocate();
  }

  void run(cudaStream_t stream) override {
    CUSOLVER_CHECK(cusolverDnXgeqrf(solver.on(stream), solver.params, a.rows, a.rows, type, a.data, a.pitch,
                                    type, this->tau(), type, solver.on_device.data(), solver.device_bytes,
                                    solver.on_host.data(), solver.host_bytes, bad_argument.data()));
  }

  DenseView<T> a = this->columns();
  dense::Solver solver;
  DeviceBuffer<int> bad_argument{1};  // the status says so too
};

const auto registered = add_library<Qr, Cusolver>({
    .name = "cusolver",
    .idea = "cusolverDnXgeqrf",
    .unit = ComputeUnit::tensor_in_f64,
    .version = dense::cusolver_version,
});

}  // namespace
}  // namespace dwarfbench::qr
