// What the LAPACK variants share. Each declares the Fortran routines that it calls.
#pragma once

#include <cblas.h>

#include "common/cpu/openblas.hpp"
#include "dwarfs/dense/square.hpp"

namespace dwarfbench::dense {

template <class W, class T> struct WithLapack : CpuVariant<W, T> {
  explicit WithLapack(const Order& order) : n(static_cast<blasint>(order.n)) { openblas::use_all_threads(); }

  blasint n;
};

// The routine for T, of one for f32 and one for f64.
template <class T, class Single, class Double> auto routine_for(Single* in_f32, Double* in_f64) {
  if constexpr (std::is_same_v<T, float>) {
    return in_f32;
  } else {
    return in_f64;
  }
}

inline VariantInfo lapack_variant(std::string idea) {
  return {.name = "lapack",
          .idea = std::move(idea),
          .own_threads = true,
          .version = openblas::version,
          .handicap = openblas::handicap};
}

}  // namespace dwarfbench::dense
