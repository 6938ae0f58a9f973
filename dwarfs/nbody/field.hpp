// A check's own accelerations, by direct sums in f64, with what it needs to bound a variant's error in them.
#pragma once

#include <limits>
#include <vector>

#include "common/workload/group.hpp"
#include "inputs/data/vec3.hpp"

namespace dwarfbench::nbody {

using Vectors = std::vector<Vec3<double>>;

struct Field {
  Vec3<double> acceleration;
  double magnitude;  // at least the sum of its terms' sizes, to which rounding is proportional
  double shift;      // the most that the doubt in the positions could change it; infinite if unknown
  double nearest;    // the softened distance to the nearest other body
};

// The field of all `count` bodies at this rank's share of them, which the vectors hold, or at the first
// `most` of that share. `doubt` is how far from `position` a variant may have each body. The inverse roots
// are good for checking a result in T.
template <class T>
std::vector<Field> field_at(const Vectors& position, const std::vector<double>& mass,
                            const std::vector<double>& doubt, double softening, Index count,
                            const Group& group, Index most = std::numeric_limits<Index>::max());

}  // namespace dwarfbench::nbody
