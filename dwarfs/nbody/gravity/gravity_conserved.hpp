// What every step keeps but for rounding, however chaotic the orbits are.
#pragma once

#include <array>

#include "common/workload/check.hpp"
#include "dwarfs/nbody/field.hpp"
#include "dwarfs/nbody/gravity/gravity.hpp"

namespace dwarfbench::gravity {

// The momentum, the angular momentum, and the first moment of mass traced back to the start.
class Conserved {
 public:
  Conserved() = default;

  // Of the owned bodies at `time`, in a run that lasts `duration`.
  Conserved(const Vectors& position, const Vectors& velocity, const double* mass,
            const std::vector<Field>& field, double time, double duration, const Group& group);

  // Each may differ by `rounding` times the sizes of its terms.
  Verdict against(const Conserved& start, double rounding) const;

 private:
  struct Total {
    std::array<double, 3> value{};
    double size = 0;
  };

  std::array<Total, 3> totals_;
};

}  // namespace dwarfbench::gravity
