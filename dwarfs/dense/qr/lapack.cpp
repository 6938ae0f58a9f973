// geqrt gives the same reflectors as geqrf, but takes its panels by halves, and at a width of our choice. The
// 32 columns that LAPACK fixes for geqrf are too few to keep many cores busy.

#include "dwarfs/dense/fortran_library.hpp"
#include "dwarfs/dense/qr/qr.hpp"

extern "C" {
void sgeqrt_(const blasint* m, const blasint* n, const blasint* width, float* a, const blasint* lda, float* t,
             const blasint* ldt, float* work, blasint* info);
void dgeqrt_(const blasint* m, const blasint* n, const blasint* width, double* a, const blasint* lda,
             double* t, const blasint* ldt, double* work, blasint* info);
}

namespace dwarfbench::qr {
namespace {

template <class T> struct Lapack : dense::WithLapack<Qr, T> {
  Lapack(const Order& order, const Tuning& tuning)
      : dense::WithLapack<Qr, T>(order), width(std::min<blasint>(tuning["width"], this->n)) {}

  void run(const Square<T>& in, Factorization<T>& out) override {
    const blasint n = this->n;
    blasint info = 0;
    dense::copy_columns(in, out.factors);
    routine_for<T>(sgeqrt_, dgeqrt_)(&n, &n, &width, out.factors.values.data(), &n, triangles.data(), &width,
                                     work.data(), &info);
    if (info != 0) throw std::runtime_error("geqrt refused its argument " + std::to_string(-info));
    for (Index j = 0; j < n; ++j) out.tau[j] = triangles[j * width + j % width];
  }

  blasint width;
  Array<T> triangles{Index{width} * this->n};  // each panel's T, with tau on its diagonal
  Array<T> work{triangles.size()};
};

VariantInfo info() {
  VariantInfo variant = dense::lapack_variant("OpenBLAS's sgeqrt and dgeqrt");
  variant.tunables = {{"width", {192, 96, 384}}};
  return variant;
}

const auto registered = add_library<Qr, Lapack>(info());

}  // namespace
}  // namespace dwarfbench::qr
