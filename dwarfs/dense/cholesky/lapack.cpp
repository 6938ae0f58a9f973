#include "dwarfs/dense/cholesky/cholesky.hpp"
#include "dwarfs/dense/fortran_library.hpp"

// NOLINTBEGIN(readability-identifier-naming): Fortran's names. It passes a string's length last.
extern "C" {
void spotrf_(const char* part, const blasint* n, float* a, const blasint* lda, blasint* info,
             std::size_t length);
void dpotrf_(const char* part, const blasint* n, double* a, const blasint* lda, blasint* info,
             std::size_t length);
}
// NOLINTEND(readability-identifier-naming)

namespace dwarfbench::cholesky {
namespace {

template <class T> struct Lapack : dense::WithLapack<Cholesky, T> {
  using dense::WithLapack<Cholesky, T>::WithLapack;

  void run(const Square<T>& in, Factorization<T>& out) override {
    blasint info = 0;
    out.start_from(in);
    routine_for<T>(spotrf_, dpotrf_)("L", &this->n, out.factors.values.data(), &this->n, &info, 1);
    out.failed_pivot[0] = static_cast<std::int32_t>(info);
  }
};

const auto registered = add_library<Cholesky, Lapack>(dense::lapack_variant("OpenBLAS's spotrf and dpotrf"));

}  // namespace
}  // namespace dwarfbench::cholesky
