#include "dwarfs/sparse/cg/cg.hpp"

#include "common/workload/workload.hpp"
#include "dwarfs/sparse/cg/cg_check.hpp"
#include "dwarfs/sparse/cg/cg_input.hpp"
#include "dwarfs/sparse/matrix_input.hpp"
#include "inputs/data/matrices.hpp"

namespace dwarfbench::cg {
namespace {

template <class T> struct Problem {
  System<T> shape;
  RightSide<T> operands;
  const Group& group;
  double stored;  // by all ranks

  // The matrix, and the vectors with the check's. Among ranks, the check numbers the columns in its own way.
  static double bytes_needed(const Request& request) {
    const sparse::MatrixSize size = sparse::matrix_size(request);
    const double ranks = request.group->size();
    const double renumbered = ranks > 1 ? 2 * size.entries * sizeof(Column) : 0;
    return sparse::matrix_bytes(request, sizeof(T)) + (size.rows * (80 + 8 * sizeof(T)) + renumbered) / ranks;
  }

  explicit Problem(Request& request)
      : shape(make_system<T>(request)),
        operands(make_right_side(request, shape)),
        group(*request.group),
        stored(group.sum_of(static_cast<double>(shape.a.stored()))) {}

  Solution<T> make_output() const { return {Array<T>(shape.a.owned.size())}; }

  // Of one iteration: CSR and the diagonal are read, and x, r and p are read and written.
  Work work() const {
    const auto rows = static_cast<double>(shape.a.rows);
    const double flops = 2 * stored + 13 * rows;
    return {.flops = flops,
            .bytes = sparse::csr_bytes(rows, stored, sizeof(T)) + 7 * rows * sizeof(T),
            .items = flops};
  }

  Dataset to_dataset() const {
    Dataset dataset = csr_dataset(shape.a);
    dataset.borrow("b", operands.b);
    return dataset;
  }

  Values summarize(const RightSide<T>& in, const Solution<T>& out) const {
    const Vector r = PlainSolver<T>(shape.a, group).residual(widened(in.b), widened(out.x));
    const double residual = norm2_of(r, group) / norm2_of(in.b, group);
    return {{"iterations", out.iterations[0]},
            {"residual", residual},
            {"converged", Index{residual <= shape.tolerance ? 1 : 0}},
            {"recurrence_residual", out.recurrence_residual[0]},
            {"rows", shape.a.rows},
            {"stored", static_cast<Index>(stored)},
            {"sum_x", sum_of(out.x, group)}};
  }
};

const auto registered = add_workload<Cg, Problem, Check>({
    .dwarf = "sparse",
    .about = "conjugate gradients with a Jacobi preconditioner, A x = b",
    .rate_unit = "GFLOP/s",
    .params = sparse::matrix_params(
        {{.name = "b",
          .help = "the right-hand side: A times ones, or a file's",
          .fallback = "row_sums",
          .choices = {"row_sums", "file"}},
         {.name = "tolerance",
          .help = "stop where |r| is this fraction of |b|; in f32 the default is 1e-5",
          .fallback = 1e-8,
          .least = 0,
          .most = 0.9},
         {.name = "max_iterations", .help = "or after this many", .fallback = Index{10000}}}),
    .sizes = sparse::matrix_sizes(),
    .awkward = {"n=1", "n=2", "n=17 tolerance=1e-4", "n=5 max_iterations=3", "n=4 tolerance=1e-3",
                "matrix=kronecker scale=1", "matrix=kronecker scale=11 tolerance=1e-4",
                "matrix=banded n=33 bandwidth=0", "matrix=banded n=333 bandwidth=300 tolerance=1e-4",
                "matrix=uniform n=257 degree=40", "matrix=uniform n=70001 degree=2 max_iterations=2"},
    .files = 2,
    .adds_only_vectors = true,
    .settle = sparse::settle_matrix,
    .grow = sparse::grow_matrix,
    .divisions = {{"iterations", std::nullopt}, {"recurrence_residual", std::nullopt}},
});

}  // namespace
}  // namespace dwarfbench::cg
