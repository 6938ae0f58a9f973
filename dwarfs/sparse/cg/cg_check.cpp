#include "dwarfs/sparse/cg/cg_check.hpp"

#include <numeric>

#include "common/base/text.hpp"
#include "common/mpi/collectives.hpp"
#include "dwarfs/sparse/cg/cg_input.hpp"
#include "dwarfs/sparse/entry.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::cg {
namespace {

constexpr double margin = 32;        // how many times further than the noisy solve a variant may stray
constexpr double most_leeway = 0.5;  // beyond it, the two solves are out of step

std::string brief(double value) { return significant(value, 3); }

// The one that is furthest beyond, or nearest to, its tolerance.
Verdict worst_of(const std::vector<Verdict>& verdicts) {
  return std::ranges::max(verdicts, {}, [](const Verdict& verdict) {
    if (!std::isfinite(verdict.error)) return HUGE_VAL;
    return verdict.error == 0 ? 0 : verdict.error / verdict.tolerance;
  });
}

}  // namespace

// The solves go on to half the goal, so a variant that is within its leeway of them has stopped by their end.
template <class T>
Check<T>::Check(const System<T>& system, const RightSide<T>& in, const Group& group)
    : system_(&system),
      group_(&group),
      solver_(system.a, group),
      b_(widened(in.b)),
      norm_of_b_(norm2_of(b_, group)) {
  const Stopping further{(1 - most_leeway) * system.stopping.goal, system.stopping.max_iterations};
  plain_ = solver_.solve(b_, further);
  const double largest_x = group.max_of(max_over(b_.size(), [&](Index i) { return std::abs(plain_.x[i]); }));
  if (!(std::max(plain_.largest, largest_x) < 1e-6 * std::numeric_limits<T>::max())) {
    throw InputError(cat(system.origin, ": the solve's dot products are too large for ", precision_name<T>,
                         ": scale the system"));
  }
  refuse_breakdown(plain_);
  probe_with_random_side();
  noisy_ = solver_.solve(b_, further, std::numeric_limits<T>::epsilon(), plain_.iterations());
  compare_courses();
  measure_rounding();
}

template <class T> void Check<T>::refuse_breakdown(const Course& course) const {
  if (!course.broke_down) return;
  throw InputError(cat(system_->origin, ": the matrix is not positive definite in ", precision_name<T>,
                       ": iteration ", course.iterations() + 1,
                       " finds a direction p for which p.Ap is negative, or zero but for rounding",
                       needs_definite));
}

// b may miss the directions that would show a matrix to be indefinite. A dominant diagonal rules them out.
template <class T> void Check<T>::probe_with_random_side() const {
  constexpr Index least_iterations = 200;
  const Csr<T>& a = system_->a;
  const Array<T> diagonal = sparse::diagonal_of(a);
  const Index n = diagonal.size();
  Vector sums(n), sizes(n);
  solver_.multiply(Vector(n, 1), sums, sizes);
  if (group_->max_of(max_over(n, [&](Index i) { return sizes[i] / diagonal[i]; })) < 2 - 1e-9) return;

  const RandomStream random{1, 3};
  const auto side =
      Vector::from(n, [&](Index i) { return std::sqrt(diagonal[i]) * random.centred(a.owned.begin + i); });
  refuse_breakdown(
      solver_.solve(side, {1e-10, std::max(least_iterations, system_->stopping.max_iterations)}));
}

template <class T> void Check<T>::compare_courses() {
  double spread = noise_of_a_dot();
  for (Index k = 0; k <= std::min(plain_.iterations(), noisy_.iterations()); ++k) {
    const double apart = std::abs(noisy_.residual[k] / plain_.residual[k] - 1);
    spread = std::max(spread, apart);
    if (std::isnan(apart) || margin * spread > most_leeway) break;
    leeway_.push_back(margin * spread);
  }
  x_leeway_ = margin * group_->max_of(max_over(b_.size(), [&](Index i) {
    return std::abs(noisy_.x[i] - plain_.x[i]) + unit_roundoff<T> * std::abs(plain_.x[i]);
  }));
  noisy_.x = {};
}

template <class T> void Check<T>::measure_rounding() {
  Vector product(b_.size()), sizes(b_.size());
  solver_.multiply(plain_.x, product, sizes);
  size_of_product_ = norm2_of(sizes, *group_) / norm_of_b_;
  size_of_energy_ =
      group_->sum_of(sum_over(b_.size(), [&](Index i) { return std::abs(plain_.x[i]) * sizes[i]; }));
}

template <class T> Verdict Check<T>::operator()(const Solution<T>& out) const {
  if (std::string why = why_it_cannot_have_ended(out); !why.empty()) return {.detail = std::move(why)};

  const Vector x = widened(out.x);
  const Vector r = solver_.residual(b_, x);
  const Outcome outcome{out.iterations[0], out.recurrence_residual[0], norm2_of(r, *group_) / norm_of_b_,
                        solver_.dot(x, b_) + solver_.dot(x, r)};
  const bool converged = outcome.residual <= system_->tolerance;

  std::vector<Verdict> verdicts{drift(outcome)};
  if (outcome.iterations < std::ssize(leeway_)) verdicts.push_back(recurrence(outcome));
  if (stay_in_step() && outcome.iterations <= plain_.iterations())
    verdicts.push_back(elements(outcome, out.x));
  if (!converged && !noisy_.broke_down) verdicts.push_back(progress(outcome));
  Verdict verdict = worst_of(verdicts);
  if (verdict.passed() && !converged) {
    verdict.note = why_not_converged(outcome);
    if (noisy_.broke_down)
      verdict.note += cat("; the matrix is singular to the rounding of ", precision_name<T>,
                          ", so progress is not checked");
  }
  return verdict;
}

template <class T> std::string Check<T>::why_it_cannot_have_ended(const Solution<T>& out) const {
  const std::vector<Index> counts = gather_values(*group_, out.iterations[0]);
  const std::vector<double> claims = gather_values(*group_, out.recurrence_residual[0]);
  const Index iterations = counts[0];
  const double claimed = claims[0];
  const auto [goal, most] = system_->stopping;
  if (iterations < 1 || iterations > most)
    return cat("it reports ", iterations, " iterations, and max_iterations is ", most);
  if (!(claimed >= 0 && std::isfinite(claimed)))
    return cat("its recurrence's residual is ", claimed, " in iteration ", iterations);
  if (std::ranges::count(counts, iterations) + std::ranges::count(claims, claimed) < 2 * group_->size())
    return "the ranks disagree about the iterations, or about the recurrence's residual";
  if (iterations < most && claimed > goal * (1 + 8 * unit_roundoff<T>))
    return cat("it stopped after ", iterations, " iterations, with its residual still at ", brief(claimed));

  const Index needed =
      stay_in_step() ? plain_.iterations() : std::max(plain_.iterations(), noisy_.iterations());
  if (noisy_.broke_down || iterations <= (stay_in_step() ? needed : 2 * needed + 10)) return "";
  return cat("it took ", iterations, " iterations, where an independent solve needs ", needed);
}

// Each iteration's roundings part the two residuals a little further. Those of x fall either way, and add up
// as a random walk does. A norm that is summed in T has an error of its own.
template <class T> Verdict Check<T>::drift(const Outcome& outcome) const {
  const auto k = static_cast<double>(outcome.iterations);
  const double rounded =
      std::min(k, 4 * std::sqrt(k)) * size_of_product_ + std::max(plain_.rounded, noisy_.rounded);
  return {std::abs(outcome.residual - outcome.claimed),
          2 * unit_roundoff<T> * rounded + std::min(most_leeway, margin * noise_of_a_dot()) * outcome.claimed,
          cat("the true residual is ", outcome.residual, " and the recurrence's is ", outcome.claimed,
              ", further apart than rounding can take them")};
}

template <class T> Verdict Check<T>::recurrence(const Outcome& outcome) const {
  const double expected = plain_.residual[outcome.iterations];
  return {
      std::abs(outcome.claimed / expected - 1), leeway_[outcome.iterations],
      cat("after ", outcome.iterations, " iterations the recurrence's residual is ",
          significant(outcome.claimed, 15), ", and an independent solve's is ", significant(expected, 15))};
}

// The plain solve may have gone a little further.
template <class T> Verdict Check<T>::elements(const Outcome& outcome, const Array<T>& x) const {
  const double further =
      std::accumulate(plain_.step.begin() + outcome.iterations + 1, plain_.step.end(), 0.0);
  const double rms = norm2_of(plain_.x, *group_) / std::sqrt(static_cast<double>(system_->a.rows));
  WorstElement worst;
#pragma omp parallel for schedule(static) reduction(worst_of : worst) if (x.size() > 4096)
  for (Index i = 0; i < x.size(); ++i) {
    const double beyond = std::max(std::abs(x[i] - plain_.x[i]) - further, 0.0);
    worst.consider_error(system_->a.owned.begin + i, beyond, x_leeway_, rms, x[i], plain_.x[i]);
  }
  return worst.verdict(*group_, "x");
}

// The residual may rise and fall, but the error's energy falls in every iteration. Rounding only delays that.
template <class T> Verdict Check<T>::progress(const Outcome& outcome) const {
  const Index half = outcome.iterations / 2;
  const auto gain_of = [&](const Course& course) { return course.gain[std::min(half, course.iterations())]; };
  const double expected = std::min(gain_of(plain_), gain_of(noisy_));
  const double rounding = unit_roundoff<T> + static_cast<double>(outcome.iterations) * unit_roundoff<double>;
  return {std::max(expected - outcome.gain, 0.0) / size_of_energy_, 8 * rounding,
          cat("after ", outcome.iterations,
              " iterations x is further from the solution than an independent solve's after ", half)};
}

template <class T> std::string Check<T>::why_not_converged(const Outcome& outcome) const {
  const std::string above = cat(brief(outcome.residual), ", above the tolerance of ", system_->tolerance);
  const bool stalled =
      outcome.iterations < system_->stopping.max_iterations || outcome.residual > 2 * outcome.claimed;
  if (!stalled)
    return cat("did not converge: max_iterations=", outcome.iterations, " was reached with the residual at ",
               above);
  return cat("did not converge: the true residual stalled at ", above, ", while the recurrence's fell to ",
             brief(outcome.claimed), "; that is rounding in ", precision_name<T>, ", and not a wrong kernel");
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::cg
