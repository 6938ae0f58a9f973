#include "dwarfs/dense/qr/qr.hpp"

#include "common/workload/workload.hpp"
#include "dwarfs/dense/qr/qr_check.hpp"
#include "dwarfs/dense/square_input.hpp"

namespace dwarfbench::qr {
namespace {

template <class T> struct Problem {
  Order shape;
  Square<T> operands;

  // With the strips that `omp` keeps: V both ways round, its products, and their packed copies.
  static double bytes_needed(const Request& request) {
    constexpr double strips = 8 * 384;
    return dense::bytes_for_two_squares<T>(request) +
           strips * static_cast<double>(dense::order_of(request).n) * sizeof(T);
  }

  explicit Problem(Request& request)
      : shape(dense::order_of(request)), operands(dense::read_or_draw_square<T>(request)) {}

  Factorization<T> make_output() const { return {{shape.n, shape.n, {0, shape.n}}, Array<T>(shape.n)}; }
  Work work() const { return dense::cubic_work<T>(shape, 4.0 / 3); }
  Dataset to_dataset() const { return dense::square_dataset(operands); }

  Values summarize(const Square<T>& /*in*/, const Factorization<T>& out) const {
    const auto diagonal = [&](Index j) -> double { return std::abs(out.factors.view()(j, j)); };
    const double smallest = -max_over(shape.n, [&](Index j) { return -diagonal(j); });
    Values summary{{"smallest_diagonal", smallest}, {"largest_diagonal", max_over(shape.n, diagonal)}};
    if (smallest > 0)
      summary.set("log_abs_det", sum_over(shape.n, [&](Index j) { return std::log(diagonal(j)); }));
    return summary;
  }
};

const auto registered = add_workload<Qr, Problem, Check>({
    .dwarf = "dense",
    .about = "QR factorization by Householder reflectors, A = Q R",
    .rate_unit = "GFLOP/s",
    .params = {{.name = "n", .help = "rows and columns of A", .generator = true}},
    .sizes = {.tiny = "n=101", .small = "n=1280", .medium = "n=8192", .large = "n=16384"},
    .awkward = {"n=1", "n=2", "n=17", "n=33", "n=64", "n=257", "n=385", "n=1163"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::qr
