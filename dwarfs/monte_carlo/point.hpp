#pragma once

namespace dwarfbench::monte_carlo {

template <class T> struct Point {
  T x, y;
};

}  // namespace dwarfbench::monte_carlo
