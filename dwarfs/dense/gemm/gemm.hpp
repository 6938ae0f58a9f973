// C = A B, with A of m x k and B of k x n, all row-major. In bf16 the factors alone are narrow, and C is f32.
#pragma once

#include "common/workload/variant.hpp"
#include "inputs/data/bf16.hpp"
#include "inputs/data/dense.hpp"

template <> inline constexpr const char* dwarfbench::precision_name<dwarfbench::Bf16> = "bf16";

namespace dwarfbench::gemm {

struct Dimensions {
  Index m;
  Index n;
  Index k;
};

template <class T> struct Factors {
  Dense<T> a;
  Dense<T> b;
};

template <class T> struct Product {
  Dense<SumOf<T>> c;

  std::vector<ArrayRef> arrays() { return {c.named("c")}; }
};

struct Gemm {
  static constexpr const char* name = "gemm";
  using Precisions = Types<float, double, Bf16>;
  template <class T> using Shape = Dimensions;
  template <class T> using Operands = Factors<T>;
  template <class T> using Output = Product<T>;
};

}  // namespace dwarfbench::gemm
