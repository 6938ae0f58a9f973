// Eigen's product of a row-major sparse matrix and a vector, on OpenMP's threads.

#include "dwarfs/sparse/eigen_matrix.hpp"
#include "dwarfs/sparse/spmv/spmv.hpp"

namespace dwarfbench::spmv {
namespace {

template <class T> struct Library : CpuVariant<Spmv, T> {
  explicit Library(const Csr<T>& matrix) : a(matrix) {}

  // Eigen adds the product to y. An assignment would first clear y on one thread.
  void run(const Source<T>& in, Image<T>& out) override {
    Array<T>& y = out.y;
#pragma omp parallel for schedule(static) if (y.size() > 16384)
    for (Index i = 0; i < y.size(); ++i) y[i] = 0;
    sparse::eigen_vector(y).noalias() += a.map() * sparse::eigen_vector(in.x);
  }

  sparse::EigenMatrix<T> a;
};

const auto registered = add_library<Spmv, Library>({
    .name = "eigen",
    .idea = "Eigen's threaded product, on CSR",
    .version = sparse::eigen_version,
});

}  // namespace
}  // namespace dwarfbench::spmv
