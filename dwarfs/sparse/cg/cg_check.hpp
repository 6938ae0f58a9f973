// Tells a solve that did not converge from one that is wrong. The README gives the rules and their reasons.
#pragma once

#include "dwarfs/sparse/cg/cg_plain.hpp"

namespace dwarfbench::cg {

template <class T> class Check {
 public:
  // Throws InputError where its own solves find the matrix not positive definite, or too large for T.
  Check(const System<T>& system, const RightSide<T>& in, const Group& group);

  Verdict operator()(const Solution<T>& out) const;

 private:
  // What a variant says of its solve, and what its x shows.
  struct Outcome {
    Index iterations;
    double claimed;
    double residual;
    double gain;
  };

  void refuse_breakdown(const Course& course) const;
  void probe_with_random_side() const;
  void compare_courses();
  void measure_rounding();

  std::string why_it_cannot_have_ended(const Solution<T>& out) const;
  Verdict drift(const Outcome& outcome) const;
  Verdict recurrence(const Outcome& outcome) const;
  Verdict elements(const Outcome& outcome, const Array<T>& x) const;
  Verdict progress(const Outcome& outcome) const;
  std::string why_not_converged(const Outcome& outcome) const;

  bool stay_in_step() const { return std::ssize(leeway_) > plain_.iterations(); }
  double noise_of_a_dot() const {
    return std::numeric_limits<T>::epsilon() * std::sqrt(static_cast<double>(system_->a.rows));
  }

  const System<T>* system_;
  const Group* group_;
  PlainSolver<T> solver_;
  Vector b_;
  double norm_of_b_;
  Course plain_;
  Course noisy_;
  std::vector<double> leeway_;  // of the recurrence's residual, for each iteration while the two keep in step
  double x_leeway_ = 0;
  double size_of_product_ = 0;  // the norm of |A| |x|, over |b|
  double size_of_energy_ = 0;   // |x| . |A| |x|
};

}  // namespace dwarfbench::cg
