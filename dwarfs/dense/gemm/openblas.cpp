#include "common/cpu/openblas.hpp"

#include <cblas.h>

#include "common/workload/precisions.hpp"
#include "dwarfs/dense/gemm/widened.hpp"

namespace dwarfbench::gemm {
namespace {

template <class T> struct OpenBlas : CpuVariant<Gemm, T> {
  explicit OpenBlas(const Dimensions& /*shape*/) { openblas::use_all_threads(); }

  void run(const Factors<T>& in, Product<T>& out) override {
    const auto m = static_cast<blasint>(in.a.owned.size());
    const auto n = static_cast<blasint>(in.b.cols);
    const auto k = static_cast<blasint>(in.a.cols);
    const auto gemm = routine_for<T>(cblas_sgemm, cblas_dgemm);
    gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, in.a.values.data(), k, in.b.values.data(), n,
         0, out.c.values.data(), n);
  }
};

template <class T> using Library = InAnyPrecision<OpenBlas, T>;

const auto registered = add_library<Gemm, Library>({
    .name = "openblas",
    .idea = "cblas_sgemm and cblas_dgemm",
    .own_threads = true,
    .version = openblas::version,
    .handicap = openblas::handicap,
});

}  // namespace
}  // namespace dwarfbench::gemm
