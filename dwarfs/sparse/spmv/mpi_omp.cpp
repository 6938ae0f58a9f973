// Row blocks (row_blocks.hpp), with the reference's kernel on each rank.

#include "common/mpi/on_host.hpp"
#include "dwarfs/sparse/spmv/multiply.hpp"
#include "dwarfs/sparse/spmv/row_blocks.hpp"

namespace dwarfbench::spmv {
namespace {

template <class T> class HostMatrix {
 public:
  explicit HostMatrix(Csr<T> a) : a_(std::move(a)), matrix_(std::make_unique<CpuMatrix<T>>(a_)) {}

  const char* format() const { return matrix_->format(); }
  void multiply(const T* x, T* y, cudaStream_t /*stream*/) const { matrix_->multiply(x, y); }

  static void gather(const T* from, const Column* places, Index count, T* to, cudaStream_t /*stream*/) {
#pragma omp parallel for schedule(static) if (count > 4096)
    for (Index k = 0; k < count; ++k) to[k] = from[places[k]];
  }

 private:
  Csr<T> a_;  // its arrays stay where they are when it moves
  std::unique_ptr<CpuMatrix<T>> matrix_;
};

template <class T> using Variant = RowBlocks<T, OnHost, HostMatrix<T>>;

const auto registered = add_distributed<Spmv, Variant>({
    .name = "mpi-omp",
    .idea = "row blocks, exchanging only the entries of x that are needed",
    .techniques = {Technique::load_balancing, Technique::prefetching},
    .beats_model = "narrow slices have column numbers of one byte, and the model counts four",
});

}  // namespace
}  // namespace dwarfbench::spmv
