// The GPU's two sets of elementary functions.
#pragma once

#include <numbers>

#include "common/gpu/approximations.cuh"
#include "dwarfs/monte_carlo/point.hpp"

namespace dwarfbench::monte_carlo {

// CUDA's maths library: good to the last bit or two, for any argument.
template <class T> struct LibraryMath {
  __device__ static T exp2(T x) { return ::exp2(x); }
  __device__ static T log2(T x) { return ::log2(x); }
  __device__ static T sqrt(T x) { return ::sqrt(x); }
  __device__ static T reciprocal(T x) { return 1 / x; }
  __device__ static Point<T> point_on_circle(T turn, T unit = 1) {
    Point<T> point;
    sincospi(2 * unit * turn, &point.y, &point.x);
    return point;
  }
};

// The special function unit, which has no f64.
template <class T> struct FastMath : LibraryMath<T> {};

template <> struct FastMath<float> {
  __device__ static float exp2(float x) { return approximate_exp2(x); }
  __device__ static float log2(float x) { return approximate_log2(x); }
  __device__ static float sqrt(float x) { return approximate_sqrt(x); }
  __device__ static float reciprocal(float x) { return approximate_reciprocal(x); }
  __device__ static Point<float> point_on_circle(float turn, float unit = 1) {
    const float angle = 2 * std::numbers::pi_v<float> * unit * turn;
    return {approximate_cos(angle), approximate_sin(angle)};
  }
};

}  // namespace dwarfbench::monte_carlo
