// Eigen's ConjugateGradient, with its diagonal preconditioner. Given both triangles, stored by rows, it
// threads the product. Its operations on vectors have one thread.

#include <Eigen/IterativeLinearSolvers>

#include "dwarfs/sparse/cg/cg.hpp"
#include "dwarfs/sparse/eigen_matrix.hpp"

namespace dwarfbench::cg {
namespace {

template <class T> class Library : public CpuVariant<Cg, T> {
 public:
  explicit Library(const System<T>& system) : a_(system.a) {
    solver_.setTolerance(static_cast<T>(system.stopping.goal));
    solver_.setMaxIterations(system.stopping.max_iterations);
    solver_.compute(a_.map());
  }

  void run(const RightSide<T>& in, Solution<T>& out) override {
    sparse::eigen_vector(out.x) = solver_.solve(sparse::eigen_vector(in.b));
    // Eigen does not count the iteration that reaches the tolerance.
    out.iterations[0] = std::min(solver_.iterations() + 1, solver_.maxIterations());
    out.recurrence_residual[0] = solver_.error();
  }

 private:
  sparse::EigenMatrix<T> a_;
  Eigen::ConjugateGradient<typename sparse::EigenMatrix<T>::Rows, Eigen::Lower | Eigen::Upper> solver_;
};

const auto registered = add_library<Cg, Library>({
    .name = "eigen",
    .idea = "Eigen's ConjugateGradient, with its threaded product",
    .version = sparse::eigen_version,
});

}  // namespace
}  // namespace dwarfbench::cg
