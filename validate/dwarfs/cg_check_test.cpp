// A broken solver must not pass for one that merely did not converge.

#include <cmath>
#include <numeric>

#include "inputs/data/matrices.hpp"
#include "validate/dwarfs/cg_cases.hpp"

namespace dwarfbench::test::cg_check_test {
namespace {

enum class Fault {
  none,
  drops_an_entry,  // of the product, so the recurrence solves another system
  stale_x,         // one element misses every other update
  short_steps,     // these three keep x and r consistent, so only their progress gives them away
  steepest_descent,
  restarts,
  stops_early,
  miscounts,
};

template <class T> class Solver {
  using Vector = std::vector<T>;

 public:
  Solver(const Dataset& input, Fault fault) : a_(read_csr<T>(input, {0, input.length("b")})), fault_(fault) {
    const Array<T> b = input.read<T>("b");
    r_.assign(b.begin(), b.end());
  }

  void solve(double tolerance, Index most, const std::vector<ArrayRef>& output) {
    const Index n = a_.rows;
    Vector x(n), p(n), z(n);
    const T bb = dot(r_, r_);
    const double goal = fault_ == Fault::stops_early ? 1000 * tolerance : tolerance;
    const Index last = fault_ == Fault::stops_early ? most - 1 : most;
    Index k = 0;
    for (T last_rz = 1; k < last && std::sqrt(dot(r_, r_) / bb) > goal; ++k) {
      for (Index i = 0; i < n; ++i) z[i] = r_[i] / diagonal(i);
      const T rz = dot(r_, z);
      const bool forgets = fault_ == Fault::steepest_descent || (fault_ == Fault::restarts && k % 2 == 0);
      for (Index i = 0; i < n; ++i) p[i] = z[i] + (forgets ? 0 : rz / last_rz) * p[i];
      const Vector q = times(p);
      const T alpha = rz / dot(p, q) * (fault_ == Fault::short_steps ? T{0.5} : 1);
      for (Index i = 0; i < n; ++i) {
        if (fault_ != Fault::stale_x || i != 1 || k % 2 == 0) x[i] += alpha * p[i];
        r_[i] -= alpha * q[i];
      }
      last_rz = rz;
    }
    for (Index i = 0; i < n; ++i) set_element(output[0], i, x[i]);
    set_element(output[1], 0, static_cast<double>(fault_ == Fault::miscounts ? 3 * k + 20 : k));
    set_element(output[2], 0, std::sqrt(dot(r_, r_) / bb));
  }

 private:
  static T dot(const Vector& u, const Vector& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), T{});
  }

  T diagonal(Index row) const {
    Index i = a_.row_offsets[row];
    while (a_.columns[i] != row) ++i;
    return a_.values[i];
  }

  Vector times(const Vector& p) const {
    Vector q(p.size());
    for (Index row = 0; row < a_.rows; ++row) {
      for (Index i = a_.row_offsets[row]; i < a_.row_offsets[row + 1]; ++i) {
        if (fault_ != Fault::drops_an_entry || row + a_.columns[i] != 1)
          q[row] += a_.values[i] * p[a_.columns[i]];
      }
    }
    return q;
  }

  Csr<T> a_;
  Fault fault_;
  Vector r_;
};

// The sound solver passes, with a note if it falls short, and every faulty one fails, without.
template <class T>
void expect_told_apart(const std::vector<Dataset>& files, double tolerance, Index most, bool converges) {
  const std::string settings = cat("tolerance=", tolerance, " max_iterations=", most);
  SCOPED_TRACE(cat(precision_name<T>, " ", settings));
  const auto problem = make_problem(cg_workload(), precision_name<T>, settings, files);
  for (int number = 0; number <= static_cast<int>(Fault::miscounts); ++number) {
    Solver<T>(problem->input(), static_cast<Fault>(number)).solve(tolerance, most, problem->output());
    const Verdict verdict = problem->check(0);
    EXPECT_EQ(verdict.passed(), number == 0) << "fault " << number << ": " << verdict.detail;
    EXPECT_EQ(verdict.note.empty(), number > 0 || converges) << "fault " << number << ": " << verdict.note;
  }
}

TEST(CgCheck, TellsFaultsFromNonConvergenceOnAnEasySystem) {
  expect_told_apart<double>({}, 1e-8, 100, true);
  expect_told_apart<double>({}, 1e-8, 4, false);
  expect_told_apart<double>({}, 1e-20, 100, false);
  expect_told_apart<float>({}, 1e-5, 100, true);
  expect_told_apart<float>({}, 1e-5, 3, false);
  expect_told_apart<float>({}, 1e-10, 100, false);
}

TEST(CgCheck, TellsFaultsFromNonConvergenceOnAnIllConditionedSystem) {
  std::vector<double> b(100);
  for (int i = 0; i < 100; ++i) b[i] = 1 + i % 3;
  const std::vector<Dataset> files{springs(100, 2), vector_file(b)};
  expect_told_apart<double>(files, 1e-8, 1000, true);
  expect_told_apart<double>(files, 1e-8, 90, false);
  expect_told_apart<double>(files, 1e-15, 1000, false);
  expect_told_apart<float>(files, 1e-5, 1000, false);
  expect_told_apart<float>(files, 1e-5, 90, false);
}

// Here the residual's norm alone would not show it.
TEST(CgCheck, SeesOneElementAmongManyUnderALooseTolerance) {
  const auto problem =
      make_problem(cg_workload(), "f32", "matrix=banded n=300000 bandwidth=1 tolerance=1e-3");
  ASSERT_EQ(measure_once(*problem, {cg_workload(), cg_workload().variant("omp"), "f32"}).status, Status::ok);
  const ArrayRef x = problem->output()[0];
  set_element(x, 12345, element(x, 12345) + 0.01);
  EXPECT_FALSE(problem->check(0).passed());
  EXPECT_TRUE(mentions(problem->check(0).detail, "x[12345]"));
}

}  // namespace
}  // namespace dwarfbench::test::cg_check_test
