// Speckle-reducing anisotropic diffusion, as in Rodinia: it smooths an image and keeps its edges.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/dense.hpp"

namespace dwarfbench::srad {

// Grey levels I run from 0 to this. What diffuses is J = exp(I / white).
inline constexpr double white = 255;

struct Filter {
  Index rows;
  Index cols;
  Index steps;
  double lambda;

  double pixels() const { return static_cast<double>(rows) * static_cast<double>(cols); }
};

template <class T> struct Image {
  Dense<T> grey;

  std::vector<ArrayRef> arrays() { return {grey.named("image")}; }
};

struct Srad {
  static constexpr const char* name = "srad";
  using Precisions = Types<float, double>;
  template <class T> using Shape = Filter;
  template <class T> using Operands = Image<T>;
  template <class T> using Output = Image<T>;
};

}  // namespace dwarfbench::srad
