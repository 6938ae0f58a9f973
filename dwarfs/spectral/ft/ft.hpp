// NAS FT: the heat equation in a periodic box, solved by one forward transform and an inverse one a step.
#pragma once

#include <vector>

#include "common/workload/variant.hpp"

namespace dwarfbench::ft {

inline constexpr int checksum_points = 1024;

struct Box {
  int nx;  // x is the fastest
  int ny;
  int nz;
  int steps;
  double alpha;

  DWARFBENCH_HOST_DEVICE Index plane() const { return Index{nx} * ny; }
  DWARFBENCH_HOST_DEVICE Index points() const { return plane() * nz; }

  // As a real array: the last dimension holds the real and the imaginary part.
  std::vector<Index> array_shape() const { return {nz, ny, nx, 2}; }
};

struct Initial {
  Array<double> u;
};

struct Solution {
  Array<double> field;      // after the last step
  Array<double> checksums;  // after each
  std::vector<Index> shape;

  std::vector<ArrayRef> arrays() {
    return {{"field", field.data(), shape}, {"checksums", checksums.data(), {checksums.size() / 2, 2}}};
  }
};

struct Ft {
  static constexpr const char* name = "ft";
  using Precisions = Types<double>;
  template <class T> using Shape = Box;
  template <class T> using Operands = Initial;
  template <class T> using Output = Solution;
};

}  // namespace dwarfbench::ft
