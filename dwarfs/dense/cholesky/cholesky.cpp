#include "dwarfs/dense/cholesky/cholesky.hpp"

#include "common/workload/workload.hpp"
#include "dwarfs/dense/cholesky/cholesky_check.hpp"
#include "dwarfs/dense/square_input.hpp"

namespace dwarfbench::cholesky {
namespace {

// The eigenvalues of the random part lie within about 1.16 sqrt(n) of zero, and always within n.
template <class T> Square<T> draw_definite(Index n, std::uint64_t seed) {
  const RandomStream random{seed, 0};
  const double shift = 2 * std::sqrt(n) + 2;
  return dense::generate_square<T>(n, [=](Index row, Index col) {
    return random.centred(unordered_pair(row, col)) + (row == col ? shift : 0);
  });
}

// A matrix that was computed may be symmetric only up to rounding. Its lower triangle then counts.
template <class T> void make_symmetric(DenseView<T> a, const Dataset& file) {
  const auto roots = Array<double>::from(a.rows, [&](Index i) { return std::sqrt(std::abs(a(i, i))); });
  const auto first_unequal = Array<Index>::from(a.rows, [&](Index col) {
    for (Index row = col + 1; row < a.rows; ++row) {
      if (std::abs(a(col, row) - a(row, col)) > 64 * unit_roundoff<T> * roots[row] * roots[col]) return row;
      a(row, col) = a(col, row);
    }
    return a.rows;
  });
  const auto entry = [&](Index i, Index j) {
    return cat("entry (", i + 1, ", ", j + 1, ") is ", significant(a(j, i), 16));
  };
  for (Index col = 0; col < a.rows; ++col) {
    if (const Index row = first_unequal[col]; row < a.rows)
      file.fail(
          cat("the matrix is not symmetric: counted from 1, ", entry(row, col), " and ", entry(col, row)));
  }
}

// Beyond its diagonal, only factoring a matrix tells whether it is definite.
template <class T> Square<T> read_symmetric(Request& request) {
  Square<T> matrix = dense::read_square<T>(request);
  const DenseView<T> a = matrix.columns.view();
  const Dataset& file = request.files.front();
  make_symmetric(a, file);
  for (Index k = 0; k < a.rows; ++k) {
    if (a(k, k) <= 0)
      file.fail(cat("the matrix is not positive definite: diagonal entry ", k + 1, " of ", a.rows, " is ",
                    a(k, k)));
  }
  return matrix;
}

template <class T> struct Problem {
  Order shape;
  Square<T> operands;

  static double bytes_needed(const Request& request) { return dense::bytes_for_two_squares<T>(request); }

  explicit Problem(Request& request)
      : shape(dense::order_of(request)),
        operands(request.files.empty() ? draw_definite<T>(shape.n, request.seed)
                                       : read_symmetric<T>(request)) {}

  Factorization<T> make_output() const { return {{shape.n, shape.n, {0, shape.n}}, Array<std::int32_t>(1)}; }
  Dataset to_dataset() const { return dense::square_dataset(operands); }

  Work work() const {
    Work work = dense::cubic_work<T>(shape, 1.0 / 3);
    work.bytes /= 2;  // one triangle
    return work;
  }

  Values summarize(const Square<T>& /*in*/, const Factorization<T>& out) const {
    const auto log_pivot = [&](Index k) {
      return 2 * std::log(static_cast<double>(out.factors.view()(k, k)));
    };
    return {{"log_det", sum_over(shape.n, log_pivot)}, {"sum_l", sum_of(out.factors.values, one_process)}};
  }
};

const auto registered = add_workload<Cholesky, Problem, Check>({
    .dwarf = "dense",
    .about = "Cholesky factorization, A = L L'",
    .rate_unit = "GFLOP/s",
    .params = {{.name = "n", .help = "rows and columns of A", .generator = true}},
    .sizes = {.tiny = "n=101", .small = "n=2048", .medium = "n=8192", .large = "n=16384"},
    .awkward = {"n=1", "n=2", "n=63", "n=65", "n=128", "n=257", "n=770", "n=2003"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::cholesky
