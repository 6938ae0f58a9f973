#include "dwarfs/nbody/refusals.hpp"

#include "common/base/text.hpp"
#include "common/mpi/collectives.hpp"
#include "common/workload/variant.hpp"
#include "dwarfs/nbody/expected.hpp"

namespace dwarfbench::nbody {
namespace {

std::string after(Index step) { return step == 0 ? "" : cat(" after step ", step); }

struct Neighbour {
  double apart = std::numeric_limits<double>::infinity();
  Index body = 0;
};

// Among the bodies of all ranks.
Neighbour nearest_to(Index body, const Vectors& position, Index count, const Group& group) {
  const Range owned = group.share(count);
  Vec3<double> centre = owned.contains(body) ? position[body - owned.begin] : Vec3<double>{};
  group.broadcast(std::as_writable_bytes(std::span(&centre, 1)), group.owner(body, count));
  Neighbour nearest;
  for (Index other = owned.begin; other < owned.end; ++other) {
    const double apart = length(position[other - owned.begin] - centre);
    if (other != body && apart < nearest.apart) nearest = {apart, other};
  }
  return std::ranges::min(gather_values(group, nearest), {}, &Neighbour::apart);
}

}  // namespace

template <class T>
void refuse_too_far(const Vectors& position, const Vectors& velocity, const Simulation& simulation,
                    Index step, const Group& group) {
  const Range owned = group.share(simulation.n);
  const char* or_wider = sizeof(T) == 4 ? ", or use f64" : "";
  const double extent = largest(owned, group, [&](Index i) {
    return std::max(length(position[i]), length(position[i] + velocity[i] * simulation.dt));
  });
  if (!(extent <= largest_coordinate<T>)) {
    throw InputError(cat("a body gets ", significant(extent, 3), " from the origin", after(step), ", and ",
                         precision_name<T>, " allows ", largest_coordinate<T>, "; choose larger units",
                         or_wider));
  }
}

template <class T>
void refuse_too_near(const Vectors& position, const std::vector<Field>& field, double heaviest,
                     const Simulation& simulation, Index step, const Group& group) {
  const Range owned = group.share(simulation.n);
  // Neither 1 / distance^3 nor its product with a mass may overflow.
  const double least = std::cbrt(std::max(1.0, heaviest) / checkable_limit<T>);
  const auto too_near = [&](const Field& at) { return at.nearest < least; };
  const Index mine = std::ranges::find_if(field, too_near) - field.begin();
  const auto body =
      static_cast<Index>(-group.max_of(mine < owned.size() ? -(owned.begin + mine) : -simulation.n));
  if (body == simulation.n) return;

  const auto [apart, other] = nearest_to(body, position, simulation.n, group);
  throw InputError(cat("bodies ", body, " and ", other, " (counting from 0) ",
                       apart == 0 ? "coincide" : cat("are only ", significant(apart, 3), " apart"), " in ",
                       precision_name<T>, after(step),
                       ", so the force between them cannot be computed with softening=", simulation.softening,
                       "; set a softening above ", significant(2 * least, 1), ", or part them"));
}

template void refuse_too_far<float>(const Vectors&, const Vectors&, const Simulation&, Index, const Group&);
template void refuse_too_far<double>(const Vectors&, const Vectors&, const Simulation&, Index, const Group&);
template void refuse_too_near<float>(const Vectors&, const std::vector<Field>&, double, const Simulation&,
                                     Index, const Group&);
template void refuse_too_near<double>(const Vectors&, const std::vector<Field>&, double, const Simulation&,
                                      Index, const Group&);

}  // namespace dwarfbench::nbody
