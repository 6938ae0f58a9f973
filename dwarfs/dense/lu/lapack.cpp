#include "dwarfs/dense/fortran_library.hpp"
#include "dwarfs/dense/lu/lu.hpp"

// NOLINTBEGIN(readability-identifier-naming): Fortran's names
extern "C" {
void sgetrf_(const blasint* m, const blasint* n, float* a, const blasint* lda, blasint* pivots,
             blasint* info);
void dgetrf_(const blasint* m, const blasint* n, double* a, const blasint* lda, blasint* pivots,
             blasint* info);
}
// NOLINTEND(readability-identifier-naming)

namespace dwarfbench::lu {
namespace {

template <class T> struct Lapack : dense::WithLapack<Lu, T> {
  using dense::WithLapack<Lu, T>::WithLapack;

  void run(const Square<T>& in, Factorization<T>& out) override {
    const blasint n = this->n;
    blasint zero_pivot = 0;  // the factorization is complete even so
    dense::copy_columns(in, out.factors);
    routine_for<T>(sgetrf_, dgetrf_)(&n, &n, out.factors.values.data(), &n, from_one.data(), &zero_pivot);
    std::ranges::transform(from_one, out.pivots.begin(), [](blasint row) { return row - 1; });
  }

  std::vector<blasint> from_one = std::vector<blasint>(this->n);
};

const auto registered = add_library<Lu, Lapack>(dense::lapack_variant("OpenBLAS's sgetrf and dgetrf"));

}  // namespace
}  // namespace dwarfbench::lu
