// Packed panels around a register-blocked micro-kernel (Goto and van de Geijn, 2008).
//
// A slab of k is taken at a time. Its parts of A and B are copied into the order in which the micro-kernel
// reads them. Each task then keeps a block of B in L2, a sliver of A in L1 and a tile of C in registers.

#include <omp.h>

#include <algorithm>

#include "common/cpu/simd.hpp"
#include "dwarfs/dense/gemm/multiply.hpp"
#include "dwarfs/dense/gemm/widened.hpp"

namespace dwarfbench::gemm {
namespace {

// Three quarters of the registers hold the tile; the rest hold a row of B and one value of A.
constexpr int tile_vectors = 2;
template <class Unit> constexpr int tile_rows = Unit::registers * 3 / 4 / tile_vectors;
template <class T, class Unit> constexpr int tile_cols = tile_vectors * Unit::template lanes<T>;

// A sliver of A goes column by column, and one of B row by row. Zeros fill out a short one.
template <class Unit, class T> void pack_a(DenseView<const T> a, T* to) {
  for (Index l = 0; l < a.cols; ++l) {
    for (int i = 0; i < tile_rows<Unit>; ++i) *to++ = i < a.rows ? a(i, l) : 0;
  }
}

template <class Unit, class T> void pack_b(DenseView<const T> b, T* to) {
  constexpr int cols = tile_cols<T, Unit>;
  for (Index l = 0; l < b.rows; ++l, to += cols) {
    if (b.cols == cols) {
      std::memcpy(to, &b(l, 0), cols * sizeof(T));
    } else {
      std::fill(std::copy_n(&b(l, 0), b.cols, to), to + cols, T{0});
    }
  }
}

template <class Unit, class T>
void multiply_tile(const T* a, const T* b, Index depth, T alpha, T beta, DenseView<T> c) {
  constexpr int rows = tile_rows<Unit>;
  constexpr int lanes = Unit::template lanes<T>;
  for (Index i = 0; i < c.rows; ++i) {
    __builtin_prefetch(&c(i, 0), 1);
    __builtin_prefetch(&c(i, c.cols - 1), 1);
  }

  Simd<T, Unit> sums[rows][tile_vectors] = {};
#pragma GCC unroll 4
  for (Index l = 0; l < depth; ++l, a += rows, b += tile_cols<T, Unit>) {
#pragma GCC unroll 16
    for (int i = 0; i < rows; ++i) {
      for (Index v = 0; v < tile_vectors; ++v) sums[i][v] += a[i] * load_simd<Unit>(b + v * lanes);
    }
  }

  T tile[rows][tile_cols<T, Unit>];
#pragma GCC unroll 16
  for (int i = 0; i < rows; ++i) {
    for (Index v = 0; v < tile_vectors; ++v) store_simd(&tile[i][v * lanes], alpha * sums[i][v]);
  }
  const auto update = [&](Index cols) {
    for (Index i = 0; i < c.rows; ++i) {
      T* row = &c(i, 0);
      for (Index j = 0; j < cols; ++j) row[j] = beta == 0 ? tile[i][j] : beta * row[j] + tile[i][j];
    }
  };
  c.cols == tile_cols<T, Unit> ? update(tile_cols<T, Unit>)
                               : update(c.cols);  // a constant width vectorizes whole
}

Range piece(Index first, Index size, Index extent) { return {first, std::min(first + size, extent)}; }

template <class T> struct Reference : CpuVariant<Gemm, T> {
  Reference(const Dimensions& /*shape*/, const Tuning& tuning)
      : multiply(tuning["depth"], tuning["block_bytes"]) {}

  void run(const Factors<T>& in, Product<T>& out) override {
    multiply({1, in.a.view(), in.b.view(), 0, out.c.view()});
  }

  CpuMultiplier<T> multiply;
};

template <class T> using Omp = InAnyPrecision<Reference, T>;

const auto registered = add_reference<Gemm, Omp>({
    .name = "omp",
    .idea = "packed panels and a register-blocked micro-kernel",
    .techniques = {Technique::spatial_blocking, Technique::register_blocking, Technique::vectorization},
    .tunables = {{"depth", {CpuMultiplier<float>::default_depth, 128, 256, 512}},
                 {"block_bytes", {CpuMultiplier<float>::default_block_bytes, 384, 1536}}},
});

}  // namespace

template <class T> void CpuMultiplier<T>::operator()(const Multiplication<T>& product) {
  const DenseView<T> c = product.c;
  const Index k = product.a.cols;
  const Index rows = with_best_isa([](auto isa) { return tile_rows<decltype(isa)>; });
  const Index cols = with_best_isa([](auto isa) { return tile_cols<T, decltype(isa)>; });
  const Index block_rows = 16 * rows;
  const Index block_cols = round_up(block_bytes_ / Index{sizeof(T)}, cols);

  // A chunk is a run of tasks under one block of B. It is short, so that a thread that is held up delays
  // little.
  const Index tasks = ceil_div(c.rows, block_rows) * ceil_div(c.cols, block_cols);
  const Index chunk = std::clamp<Index>(tasks / (16 * omp_get_max_threads()), 1, 4);

  const auto reserve = [&](Array<T>& buffer, Index width) {
    if (buffer.size() < width * std::min(k, depth_)) buffer = Array<T>(width * std::min(k, depth_));
  };
  reserve(packed_a_, round_up(c.rows, rows));
  reserve(packed_b_, round_up(c.cols, cols));

#pragma omp parallel
  for (Index first = 0; first < std::max<Index>(k, 1); first += depth_) {  // with k = 0, C is still scaled
    const Range slab = piece(first, depth_, k);
    const Index depth = slab.size();
    const T beta = first == 0 ? product.beta : 1;

#pragma omp for schedule(static) nowait
    for (Index i = 0; i < c.rows; i += rows) {
      const auto sliver = product.a.part(piece(i, rows, c.rows), slab);
      with_best_isa([&](auto isa) { pack_a<decltype(isa)>(sliver, packed_a_.data() + i * depth); });
    }
#pragma omp for schedule(static)
    for (Index j = 0; j < c.cols; j += cols) {
      const auto sliver = product.b.part(slab, piece(j, cols, c.cols));
      with_best_isa([&](auto isa) { pack_b<decltype(isa)>(sliver, packed_b_.data() + j * depth); });
    }

#pragma omp for collapse(2) schedule(dynamic, chunk)
    for (Index left = 0; left < c.cols; left += block_cols) {
      for (Index top = 0; top < c.rows; top += block_rows) {
        with_best_isa([&](auto isa) {
          for (Index i = top; i < std::min(top + block_rows, c.rows); i += rows) {
            for (Index j = left; j < std::min(left + block_cols, c.cols); j += cols) {
              if (product.skips_tile(i, j, cols)) continue;
              multiply_tile<decltype(isa)>(packed_a_.data() + i * depth, packed_b_.data() + j * depth, depth,
                                           product.alpha, beta,
                                           c.part(piece(i, rows, c.rows), piece(j, cols, c.cols)));
            }
          }
        });
      }
    }
  }
}

template class CpuMultiplier<float>;
template class CpuMultiplier<double>;

}  // namespace dwarfbench::gemm
