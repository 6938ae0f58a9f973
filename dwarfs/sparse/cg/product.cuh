// q = A p and p.q. Narrow slices do both in one kernel. Any other format is followed by a dot product.
#pragma once

#include <optional>

#include "dwarfs/sparse/best_format.cuh"
#include "dwarfs/sparse/cg/sums.cuh"
#include "dwarfs/sparse/spmv/narrow.cuh"

namespace dwarfbench::cg {
namespace {

template <class T, class Offset>
__global__ void __launch_bounds__(threads)
    product_and_dot(spmv::NarrowView<T, Offset> a, const T* __restrict__ p, T* __restrict__ q, Tally tally,
                    double* pq) {
  double sum = 0;
  for (Index row = global_thread(); row < a.rows; row += grid_threads()) {
    const T image = a.row_times(row, p);
    q[row] = image;
    sum += double{p[row]} * image;
  }
  tally.add_up(sum, [=](double total) { *pq = total; });
}

template <class T> class ProductWithDot {
 public:
  ProductWithDot(const Csr<T>& a, int waves) : grid_(a.rows) {
    try {
      narrow_.emplace(a);
      blocks_ = narrow_->with_view([&]<class Offset>(spmv::NarrowView<T, Offset>) {
        return grid_.blocks(product_and_dot<T, Offset>, waves);
      });
    } catch (const Skip&) {
      other_.emplace(a, false);
      dot_.emplace(a.rows);
    }
  }

  std::string note() const { return cat("format: ", narrow_ ? "narrow slices" : other_->format()); }

  void operator()(const Vectors<T>& v, Scalars* scalars, cudaStream_t stream) const {
    if (narrow_) {
      narrow_->with_view([&](auto a) {
        product_and_dot<<<blocks_, threads, 0, stream>>>(a, v.p, v.q, grid_.tally(), &scalars->pq);
      });
    } else {
      other_->multiply(v.p, v.q, stream);
      (*dot_)(v.p, v.q, &scalars->pq, stream);
    }
  }

 private:
  SummingGrid grid_;
  unsigned blocks_ = 0;
  std::optional<spmv::NarrowOnDevice<T>> narrow_;
  std::optional<sparse::BestFormat<T>> other_;
  std::optional<Dot<T>> dot_;
};

}  // namespace
}  // namespace dwarfbench::cg
