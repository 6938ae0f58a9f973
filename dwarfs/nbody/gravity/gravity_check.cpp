#include "dwarfs/nbody/gravity/gravity_check.hpp"

#include "common/base/text.hpp"
#include "dwarfs/nbody/refusals.hpp"

namespace dwarfbench::gravity {

template <class T>
Check<T>::Check(const Simulation& simulation, const Bodies<T>& in, const Group& group)
    : simulation_(simulation),
      owned_(in.owned),
      group_(&group),
      mass_(in.mass.begin(), in.mass.end()),
      position_{widened(in.position), std::vector<double>(owned_.size())},
      velocity_{widened(in.velocity), std::vector<double>(owned_.size())} {
  first_field_ = field_of(position_);
  start_ = {position_.value,
            velocity_.value,
            mass_.data(),
            first_field_,
            0,
            simulation.dt * static_cast<double>(simulation.steps),
            group};
  const double heaviest = largest(owned_, group, [&](Index i) { return mass_[i]; });
  for (Index step = 0; step < simulation.steps && followed_; ++step) {
    const std::vector<Field> field = step == 0 ? first_field_ : field_of(position_);
    refuse_too_far<T>(position_.value, velocity_.value, simulation, step, group);
    refuse_too_near<T>(position_.value, field, heaviest, simulation, step, group);
    followed_ = advance(field);
  }
  if (!followed_) return;

  const double last_move = largest(owned_, group, [&](Index i) {
    return simulation.dt * length(velocity_.value[i]) / position_.doubt[i];
  });
  sharp_ = last_move > 4 && shows_a_wrong_element(position_, owned_, simulation.n, group) &&
           shows_a_wrong_element(velocity_, owned_, simulation.n, group);
}

template <class T> std::vector<Field> Check<T>::field_of(const Expected& position) const {
  return field_at<T>(position.value, mass_, position.doubt, simulation_.softening, simulation_.n, *group_);
}

// Returns whether the bound still holds.
template <class T> bool Check<T>::advance(const std::vector<Field>& field) {
  integrate<T>(velocity_, accelerations(field), simulation_.dt);
  integrate<T>(position_, velocity_, simulation_.dt);
  return std::isfinite(largest(owned_, *group_, [&](Index i) { return position_.doubt[i]; }));
}

// Those of one term, and the longest chain of additions when a sum goes by tiles of 256 to 512 terms.
template <class T> double Check<T>::roundings() const {
  const auto n = static_cast<double>(simulation_.n);
  return 24 + std::min(n, 512 + n / 256);
}

template <class T> Expected Check<T>::accelerations(const std::vector<Field>& field) const {
  const double lost = lost_to_underflow<T>(position_.value, simulation_.n, *group_);
  Expected expected;
  for (const Field& at : field) {
    expected.value.push_back(at.acceleration);
    expected.doubt.push_back(roundings() * (rounding<T> * at.magnitude + underflow<T>)+lost + at.shift);
  }
  return expected;
}

// The last drift, undone.
template <class T> Expected Check<T>::positions_before_last_step(const FinalState<T>& out) const {
  Expected before{widened(out.position), std::vector<double>(owned_.size())};
  for (Index i = 0; i < owned_.size(); ++i) {
    const Vec3<double> drift = out.velocity[i].template as<double>() * simulation_.dt;
    before.doubt[i] = rounding<T> * (3 * length(drift) + length(before.value[i])) + underflow<T>;
    before.value[i] -= drift;
  }
  return before;
}

template <class T> Verdict Check<T>::operator()(const FinalState<T>& out) const {
  const auto [n, steps, dt, softening] = simulation_;
  const std::vector<Field> field = steps == 1 ? first_field_ : field_of(positions_before_last_step(out));
  const Expected acceleration = accelerations(field);

  std::vector<Verdict> verdicts{compare("acceleration", out.acceleration, acceleration, owned_, n, *group_)};
  if (followed_) {
    verdicts.push_back(compare("velocity", out.velocity, velocity_, owned_, n, *group_));
    verdicts.push_back(compare("position", out.position, position_, owned_, n, *group_));
  }
  std::vector<std::string> limits;
  if (!sharp_) {
    const double duration = dt * static_cast<double>(steps);
    const Conserved end(widened(out.position), widened(out.velocity), mass_.data(), field, duration, duration,
                        *group_);
    verdicts.push_back(end.against(start_, 2 * rounding<T> * (static_cast<double>(steps) + roundings())));
    limits.emplace_back(
        "rounding could hide a skipped step or a wrong position or velocity here, unless it changes a "
        "conserved total");
  }
  if (!shows_a_wrong_element(acceleration, owned_, n, *group_))
    limits.emplace_back("rounding could change some body's acceleration by more than 1% of the rms");

  const auto failed = std::ranges::find_if_not(verdicts, &Verdict::passed);
  Verdict verdict = failed == verdicts.end() ? verdicts.front() : *failed;
  verdict.note = join(limits, "; ");
  return verdict;
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::gravity
