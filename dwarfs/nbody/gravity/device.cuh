// What the rungs share.
#pragma once

#include "dwarfs/nbody/gravity/forces.hpp"
#include "dwarfs/nbody/stepper.cuh"

namespace dwarfbench::gravity {

template <class T> struct OnDevice : Stepper<Gravity, T> {
  using Stepper<Gravity, T>::Stepper;
};

}  // namespace dwarfbench::gravity
