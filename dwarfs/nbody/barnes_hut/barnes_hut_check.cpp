#include "dwarfs/nbody/barnes_hut/barnes_hut_check.hpp"

#include <numeric>

#include "common/base/text.hpp"
#include "dwarfs/nbody/refusals.hpp"

namespace dwarfbench::barnes_hut {
namespace {

// Direct sums are made for all bodies up to 8,192, and for fewer as each costs more.
Index sample_size(Index n) { return std::clamp<Index>((Index{1} << 26) / n, std::min<Index>(n, 1024), n); }

template <class T> Expected exactly(const Array<Vec3<T>>& vectors) {
  return {widened(vectors), std::vector<double>(vectors.size())};
}

}  // namespace

template <class T>
Check<T>::Check(const TreeSimulation& simulation, const Bodies<T>& in, const Group& /*group*/)
    : simulation_(simulation),
      mass_(in.mass.begin(), in.mass.end()),
      position_(exactly(in.position)),
      velocity_(exactly(in.velocity)) {
  for (Index step = 0; step < simulation.steps && followed_; ++step) {
    refuse_too_far<T>(position_.value, velocity_.value, simulation, step, one_process);
    const Pulls<T> pulls(simulation, position_.value, mass_);
    const Array<Pull> pull = pulls.on_all();
    refuse_out_of_range(pull, step);
    if (simulation.steps == 1) only_step_ = forces_at(position_.value, pulls, pull);
    if (step + 1 < simulation.steps) followed_ = advance(pull);
  }
  if (only_step_) return;

  const Index n = simulation.n;
  const auto move = [&](Index i) { return simulation.dt * length(velocity_.value[i]) / position_.doubt[i]; };
  const auto is_sharp = [&](const Expected& state) {
    return shows_a_wrong_element(state, {0, n}, n, one_process);
  };
  if (!followed_ || max_over(n, move) <= 4) {
    unseen_ = "a wrong or skipped step before the last could pass here";
  } else if (!is_sharp(position_) || !is_sharp(velocity_)) {
    unseen_ = "an error of 1% of the rms in a step before the last could pass here";
  }
}

// One node may hold all the mass.
template <class T> void Check<T>::refuse_out_of_range(const Array<Pull>& pull, Index step) const {
  const double total = std::reduce(mass_.begin(), mass_.end());
  if (!(total <= checkable_limit<T>)) {
    throw InputError(cat("the masses add up to ", significant(total, 3), ", and ", precision_name<T>,
                         " allows ", significant(checkable_limit<T>, 3), "; choose larger units"));
  }
  std::vector<Field> field(pull.size());
  for (Index i = 0; i < pull.size(); ++i) field[i].nearest = std::sqrt(pull[i].nearest_squared);
  refuse_too_near<T>(position_.value, field, total, simulation_, step, one_process);
}

// A variant rounds a term 24 times, besides its cell's mass, and then sums by parts of 256 visits to fewer
// than 2 n nodes. The check makes one running sum.
template <class T> Expected Check<T>::accelerations(const Array<Pull>& pull, const Vectors& position) const {
  const Index n = simulation_.n;
  const double lost = lost_to_underflow<T>(position, n, one_process);
  Expected expected{Vectors(n), std::vector<double>(n)};
#pragma omp parallel for schedule(static) if (n > 4096)
  for (Index i = 0; i < n; ++i) {
    const Pull& on = pull[i];
    const double roundings = 24 + Octree::roundings + std::min(on.terms, 256 + static_cast<double>(n) / 128);
    expected.value[i] = on.acceleration;
    expected.doubt[i] = roundings * (rounding<T> * on.magnitude + underflow<T>)+on.doubt + lost +
                        on.terms * unit_roundoff<double> * on.magnitude;
  }
  return expected;
}

template <class T>
auto Check<T>::forces_at(const Vectors& position, const Pulls<T>& pulls, const Array<Pull>& pull) const
    -> Forces {
  const Index n = simulation_.n;
  Forces forces{accelerations(pull, position)};
  auto sample = pulls.on_a_sample(sample_size(n));
  std::ranges::sort(sample, {}, &Pulls<T>::Sampled::body);

  // The direct sums are made for the first bodies, so the sample goes to the front.
  Vectors reordered = position;
  std::vector<double> mass = mass_;
  for (Index k = 0; k < std::ssize(sample); ++k) {
    std::swap(reordered[k], reordered[sample[k].body]);
    std::swap(mass[k], mass[sample[k].body]);
  }
  const std::vector<Field> field = field_at<T>(reordered, mass, std::vector<double>(n), simulation_.softening,
                                               n, one_process, std::ssize(sample));
  for (Index k = 0; k < std::ssize(sample); ++k) {
    const auto& [body, bounded] = sample[k];
    const double own_rounding = (rounding<T> + 280 * unit_roundoff<double>)*field[k].magnitude;
    forces.direct.push_back(
        {body, field[k].acceleration, bounded.truncation + forces.by_tree.doubt[body] + own_rounding});
  }
  return forces;
}

// Returns whether the bound still holds. While bodies move by less than a tenth of their distance, a term
// changes by at most 3 mass / distance^3 for each unit. A variant whose bodies are not quite the check's also
// finds a few other cells, each wrong by a small multiple of theta^2 of its pull. The allowance for those is
// an estimate.
template <class T> bool Check<T>::advance(const Array<Pull>& pull) {
  Expected acceleration = accelerations(pull, position_.value);
  const double widest = std::ranges::max(position_.doubt);
  const double other_cells = widest > 0 ? simulation_.theta * simulation_.theta / 4 : 0;
  for (Index i = 0; i < simulation_.n; ++i) {
    const double move = position_.doubt[i] + widest;
    if (!(move <= 0.1 * std::sqrt(pull[i].nearest_squared))) return false;
    acceleration.doubt[i] += 3 * move * pull[i].stiffness + other_cells * pull[i].magnitude;
  }
  integrate<T>(velocity_, acceleration, simulation_.dt);
  integrate<T>(position_, velocity_, simulation_.dt);
  return true;
}

template <class T>
Verdict Check<T>::against(const char* name, const Array<Vec3<T>>& actual, const Expected& expected) const {
  return compare(name, actual, expected, {0, simulation_.n}, simulation_.n, one_process);
}

// Each body is held to its own bound. Where all keep it, the verdict gives the rms of the errors and of the
// bounds, as shares of the rms acceleration.
template <class T>
Verdict Check<T>::against_direct_sums(const Array<Vec3<T>>& actual,
                                      const std::vector<DirectSum>& direct) const {
  double errors = 0, bounds = 0, sizes = 0;
  for (const DirectSum& sum : direct) sizes += sum.acceleration.squared();
  const double scale = sizes > 0 ? std::sqrt(sizes / static_cast<double>(direct.size())) : 1;
  for (const auto& [body, acceleration, bound] : direct) {
    const double error = length(actual[body].template as<double>() - acceleration);
    if (!(error <= bound)) {
      return {error / scale, bound / scale,
              cat("acceleration[", body, "] is ", error, " from the direct sum, and theta allows ", bound)};
    }
    errors += std::pow(error / scale, 2);
    bounds += std::pow(bound / scale, 2);
  }
  const auto rms = [&](double squares) { return std::sqrt(squares / static_cast<double>(direct.size())); };
  return {rms(errors), rms(bounds)};
}

template <class T>
Verdict Check<T>::judge(const LastStep<T>& out, const Vectors& previous, const Forces& forces) const {
  const Index n = simulation_.n;
  std::vector<Verdict> verdicts{against_direct_sums(out.acceleration, forces.direct),
                                against("acceleration", out.acceleration, forces.by_tree)};
  if (followed_) {
    Expected velocity = velocity_;
    integrate<T>(velocity, exactly(out.acceleration), simulation_.dt);
    verdicts.push_back(against("velocity", out.velocity, velocity));
  }
  Expected position{previous, std::vector<double>(n)};
  integrate<T>(position, exactly(out.velocity), simulation_.dt);
  verdicts.push_back(against("position", out.position, position));

  std::vector<std::string> limits;
  if (!unseen_.empty()) limits.push_back(unseen_);
  if (!shows_a_wrong_element(forces.by_tree, {0, n}, n, one_process))
    limits.emplace_back("rounding could change some body's acceleration by more than 1% of the rms");

  const auto failed = std::ranges::find_if_not(verdicts, &Verdict::passed);
  Verdict verdict = failed == verdicts.end() ? verdicts.front() : *failed;
  verdict.note = join(limits, "; ");
  return verdict;
}

template <class T> Verdict Check<T>::operator()(const LastStep<T>& out) const {
  if (followed_) {
    Verdict verdict = against("previous_position", out.previous_position, position_);
    if (!verdict.passed()) return verdict;
  }
  if (only_step_) return judge(out, position_.value, *only_step_);

  const Vectors previous = widened(out.previous_position);
  for (Index i = 0; i < simulation_.n; ++i) {
    if (const double distance = length(previous[i]); !(distance <= largest_coordinate<T>))
      return {distance, largest_coordinate<T>,
              cat("previous_position[", i, "] is ", distance, " from the origin")};
  }
  const Pulls<T> pulls(simulation_, previous, mass_);
  return judge(out, previous, forces_at(previous, pulls, pulls.on_all()));
}

template class Check<float>;
template class Check<double>;

}  // namespace dwarfbench::barnes_hut
