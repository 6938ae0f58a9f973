// What the LAPACK variants share. Each declares the Fortran routines that it calls.
#pragma once

#include <cblas.h>

#include "common/cpu/openblas.hpp"
#include "common/workload/precisions.hpp"
#include "dwarfs/dense/square.hpp"

namespace dwarfbench::dense {

template <class W, class T> struct WithLapack : CpuVariant<W, T> {
  explicit WithLapack(const Order& order) : n(static_cast<blasint>(order.n)) { openblas::use_all_threads(); }

  blasint n;
};

inline VariantInfo lapack_variant(std::string idea) {
  return {.name = "lapack",
          .idea = std::move(idea),
          .own_threads = true,
          .version = openblas::version,
          .handicap = openblas::handicap};
}

}  // namespace dwarfbench::dense
