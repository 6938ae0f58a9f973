#include "dwarfs/dense/lu/lu.hpp"

#include "common/workload/workload.hpp"
#include "dwarfs/dense/lu/lu_check.hpp"
#include "dwarfs/dense/square_input.hpp"

namespace dwarfbench::lu {
namespace {

template <class T> struct Problem {
  Order shape;
  Square<T> operands;

  static double bytes_needed(const Request& request) { return dense::bytes_for_two_squares<T>(request); }

  explicit Problem(Request& request)
      : shape(dense::order_of(request)), operands(dense::read_or_draw_square<T>(request)) {}

  Factorization<T> make_output() const { return {{shape.n, shape.n, {0, shape.n}}, Array<Index>(shape.n)}; }
  Work work() const { return dense::cubic_work<T>(shape, 2.0 / 3); }
  Dataset to_dataset() const { return dense::square_dataset(operands); }

  // The determinant itself would overflow.
  Values summarize(const Square<T>& /*in*/, const Factorization<T>& out) const {
    const auto pivot = [&](Index k) -> double { return out.factors.view()(k, k); };
    Index sign = 1;
    for (Index k = 0; k < shape.n; ++k) {
      if (pivot(k) == 0) return {{"det_sign", Index{0}}};
      if ((pivot(k) < 0) != (out.pivots[k] != k)) sign = -sign;
    }
    return {{"det_sign", sign},
            {"log_abs_det", sum_over(shape.n, [&](Index k) { return std::log(std::abs(pivot(k))); })}};
  }
};

const auto registered = add_workload<Lu, Problem, Check>({
    .dwarf = "dense",
    .about = "LU factorization with partial pivoting, P A = L U",
    .rate_unit = "GFLOP/s",
    .params = {{.name = "n", .help = "rows and columns of A", .generator = true}},
    .sizes = {.tiny = "n=101", .small = "n=1536", .medium = "n=8192", .large = "n=16384"},
    .awkward = {"n=1", "n=2", "n=31", "n=33", "n=64", "n=257", "n=770", "n=2203"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::lu
