// bf16 on the CPU: each run widens the factors to f32, which is exact, and multiplies those.
#pragma once

#include "dwarfs/dense/gemm/gemm.hpp"

namespace dwarfbench::gemm {

template <class InF32> class Widened : public CpuVariant<Gemm, Bf16> {
 public:
  Widened(const Dimensions& shape, const Tuning& tuning)
      : wide_{{shape.m, shape.k, {0, shape.m}}, {shape.k, shape.n, {0, shape.k}}},
        variant_(set_up(shape, tuning)) {}

  void run(const Factors<Bf16>& in, Product<Bf16>& out) override {
    widen(in.a.values, wide_.a.values);
    widen(in.b.values, wide_.b.values);
    Product<float> product{std::move(out.c)};
    variant_.run(wide_, product);
    out.c = std::move(product.c);
  }

  std::string note() const override {
    return "the CPU multiplies in f32, and not by any bf16 unit that it has";
  }

 private:
  static InF32 set_up(const Dimensions& shape, const Tuning& tuning) {
    if constexpr (std::is_constructible_v<InF32, Dimensions, Tuning>) {
      return InF32(shape, tuning);
    } else {
      return InF32(shape);
    }
  }

  static void widen(const Array<Bf16>& from, Array<float>& to) {
#pragma omp parallel for simd schedule(static)
    for (Index i = 0; i < from.size(); ++i) to[i] = from[i];
  }

  Factors<float> wide_;
  InF32 variant_;
};

template <template <class> class Variant, class T>
using InAnyPrecision = std::conditional_t<std::is_same_v<T, Bf16>, Widened<Variant<float>>, Variant<T>>;

}  // namespace dwarfbench::gemm
