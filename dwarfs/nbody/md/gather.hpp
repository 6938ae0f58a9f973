// The positions of a register's worth of atoms, from anywhere in memory.
//
// A gather instruction would load each coordinate alone. Here each atom is one load, and shuffles transpose
// them, four by four.
#pragma once

#include <utility>

#include "common/cpu/simd.hpp"
#include "dwarfs/nbody/md/pair.hpp"

namespace dwarfbench::md {

// Every fourth of the atoms that `indices` names, side by side.
template <int Lanes, class T> auto every_fourth(const Atom<T>* atoms, const int* indices) {
  if constexpr (Lanes == 4) {
    return load_simd<VectorUnit<sizeof(Atom<T>), 0>>(reinterpret_cast<const T*>(atoms + *indices));
  } else {
    const auto low = every_fourth<Lanes / 2>(atoms, indices);
    const auto high = every_fourth<Lanes / 2>(atoms, indices + Lanes / 2);
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return __builtin_shufflevector(low, high, Lane...);
    }(std::make_integer_sequence<int, Lanes>{});
  }
}

// Each four lanes become the elements P0 to P3 of the same four lanes, where 0 to 3 are a's and 4 to 7 b's.
template <int P0, int P1, int P2, int P3, class V> V pick(const V& a, const V& b) {
  constexpr int lanes = sizeof(V) / sizeof(a[0]);
  static constexpr int picks[] = {P0, P1, P2, P3};
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(a, b,
                                   (Lane / 4 * 4 + picks[Lane % 4] % 4 + picks[Lane % 4] / 4 * lanes)...);
  }(std::make_integer_sequence<int, lanes>{});
}

template <int Lanes, class T> auto gather(const Atom<T>* atoms, const int* indices) {
  const auto a = every_fourth<Lanes>(atoms, indices);
  const auto b = every_fourth<Lanes>(atoms, indices + 1);
  const auto c = every_fourth<Lanes>(atoms, indices + 2);
  const auto d = every_fourth<Lanes>(atoms, indices + 3);
  const auto xy_of_ab = pick<0, 4, 1, 5>(a, b);
  const auto xy_of_cd = pick<0, 4, 1, 5>(c, d);
  return Vec3{pick<0, 1, 4, 5>(xy_of_ab, xy_of_cd), pick<2, 3, 6, 7>(xy_of_ab, xy_of_cd),
              pick<0, 1, 4, 5>(pick<2, 6, 3, 7>(a, b), pick<2, 6, 3, 7>(c, d))};
}

}  // namespace dwarfbench::md
