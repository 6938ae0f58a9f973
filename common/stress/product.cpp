#include "common/stress/product.hpp"

#include <fmt/format.h>

#include <bit>
#include <limits>
#include <vector>

#include "inputs/generators/philox.hpp"

namespace dwarfbench::stress {
namespace {

constexpr double least_round_s = 0.02;
constexpr int size = order * order;

std::vector<Index> random_integers(int bits, std::uint32_t stream) {
  std::vector<Index> values(size);
  for (int i = 0; i < size; ++i)
    values[i] =
        static_cast<Index>(RandomStream{1, stream}.centred(i) * static_cast<double>(Index{1} << bits));
  return values;
}

template <class T> Array<T> as_array(const std::vector<Index>& values) {
  return Array<T>::from(size, [&](Index i) { return values[i]; });
}

}  // namespace

template <class T> ExactProduct<T>::ExactProduct() {
  constexpr int bits = (std::numeric_limits<T>::digits - std::countr_zero(unsigned{order})) / 2;
  const std::vector<Index> left = random_integers(bits, 0);
  const std::vector<Index> right = random_integers(bits, 1);
  std::vector<Index> sums(size);
  for (int row = 0; row < order; ++row) {
    for (int k = 0; k < order; ++k) {
      for (int col = 0; col < order; ++col)
        sums[row * order + col] += left[row * order + k] * right[k * order + col];
    }
  }
  a = as_array<T>(left);
  b = as_array<T>(right);
  c = as_array<T>(sums);
}

template struct ExactProduct<float>;
template struct ExactProduct<double>;

Round Repeats::finish(double flops, double seconds, const Mismatches& wrong) {
  const bool is_long = seconds >= least_round_s;  // one that was only held up must not end the growth
  if (!is_long) count_ *= 2;
  Round round{.work = is_long ? flops : 0, .seconds = seconds, .errors = static_cast<Index>(wrong.count)};
  if (wrong.count > 0) {
    round.example =
        fmt::format("element ({}, {}) of a product is {}, not {}", wrong.where / order, wrong.where % order,
                    std::bit_cast<double>(wrong.found), std::bit_cast<double>(wrong.expected));
  }
  return round;
}

}  // namespace dwarfbench::stress
