// A plain Fourier transform, for the check alone.
#pragma once

#include <vector>

#include "inputs/data/array.hpp"

namespace dwarfbench::ft {

// Unlike std::complex, it multiplies without looking for infinities.
struct Number {
  double re;
  double im;

  void operator+=(const Number& b) { *this = {re + b.re, im + b.im}; }
  Number operator*(const Number& b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
  Number operator*(double b) const { return {re * b, im * b}; }
};

// exp(2 pi i k / n)
Number turn(Index k, Index n);

// In rising order. A transform adds this many terms to make each value, one stage after another.
std::vector<int> primes_of(int n);

// Transforms the middle axis of from[outer][n][inner] into `to`, which may be the same, with exp(sign 2 pi i
// j k / n).
void plain_transform(const Number* from, Number* to, Index outer, int n, Index inner, int sign);

}  // namespace dwarfbench::ft
