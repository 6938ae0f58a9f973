// Blocked Floyd-Warshall with 128 pivots at a time, and each thread's share of a tile in its registers.
//
// A rung gives it the arithmetic, as a class template `Math<Length>` with:
//
//   Word                         what a register holds: one length, or several of one row
//   Word spread(Length)          a word with that length in every place
//   Word relax(best, a, b)       the lesser of best and a + b, place by place
#pragma once

#include "common/gpu/packet.cuh"
#include "dwarfs/graph/apsp/device.cuh"

namespace dwarfbench::apsp {

inline constexpr int tile_side = padding;

// A thread has every 32nd row and column. For each pivot, the owners of its row and column publish them.
template <class Length>
__global__ void __launch_bounds__(warp_size* warp_size)
    close_in_registers(DenseView<Length> lengths, unsigned pivot) {
  constexpr int each = tile_side / warp_size;
  __shared__ Length to_pivot[2][tile_side];  // two in turn, so that one barrier a step is enough
  __shared__ Length from_pivot[2][tile_side];
  const int y = threadIdx.y;
  const int x = threadIdx.x;
  const auto element = [&](int e) -> Length& {
    return lengths(Index{pivot} * tile_side + e / each * warp_size + y,
                   Index{pivot} * tile_side + e % each * warp_size + x);
  };
  Length own[each][each];
  for (int e = 0; e < each * each; ++e) own[e / each][e % each] = element(e);
#pragma unroll
  for (int part = 0; part < each; ++part) {
#pragma unroll 1
    for (int k = 0; k < warp_size; ++k) {
      for (int i = 0; i < each; ++i) {
        if (x == k) to_pivot[k % 2][i * warp_size + y] = own[i][part];
        if (y == k) from_pivot[k % 2][i * warp_size + x] = own[part][i];
      }
      __syncthreads();
      for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j)
          own[i][j] = shorter<Length>(
              own[i][j], to_pivot[k % 2][i * warp_size + y] + from_pivot[k % 2][j * warp_size + x]);
      }
    }
  }
  for (int e = 0; e < each * each; ++e) element(e) = own[e / each][e % each];
}

// A thread has 8 x 8 words, in packets of 16 bytes that interleave with those of the other threads.
template <class Length, class Math> struct Layout {
  using Word = typename Math::Word;
  static constexpr int each = 8;
  static constexpr int per_word = sizeof(Word) / sizeof(Length);
  static constexpr int words = tile_side / per_word;  // in a row of a tile
  static constexpr int threads_down = tile_side / each;
  static constexpr int threads_across = words / each;
  static constexpr int threads = threads_down * threads_across;
  static constexpr int blocks = 2048 / sizeof(Word) / threads;  // that a multiprocessor has registers for
  static constexpr int packet = Packet<Word>::size;
  static constexpr int depth = 128 / sizeof(Word);  // pivots in shared memory at a time

  __device__ static int row(int i) {
    return (i / packet * threads_down + threadIdx.x / threads_across) * packet + i % packet;
  }
  __device__ static int word(int j) {
    return (j / packet * threads_across + threadIdx.x % threads_across) * packet;
  }
};

// A matrix product, with a minimum for the sum and a sum for the product.
template <class Length, class Math, class L = Layout<Length, Math>>
__global__ void __launch_bounds__(L::threads, L::blocks)
    relax_in_registers(DenseView<Length> lengths, Phase phase, unsigned pivot) {
  using Word = typename Math::Word;
  using Words = Packet<Word>;
  __shared__ alignas(16) Word to_pivots[L::depth][tile_side];  // transposed
  __shared__ alignas(16) Word from_pivots[L::depth][L::words];
  const Corner corner = own_tile(phase, pivot, tile_side);
  const auto words_of = [&](Index row) { return reinterpret_cast<Word*>(&lengths(row, corner.col)); };

  Words best[L::each][L::each / L::packet];
#pragma unroll
  for (int i = 0; i < L::each; ++i) {
    for (int j = 0; j < L::each; j += L::packet)
      best[i][j / L::packet] = Words::load(words_of(corner.row + L::row(i)) + L::word(j));
  }

#pragma unroll 1
  for (Index first = Index{pivot} * tile_side; first < Index{pivot + 1} * tile_side; first += L::depth) {
    constexpr int run = Packet<Length>::size;
#pragma unroll
    for (int pass = 0; pass < L::depth / run * tile_side / L::threads; ++pass) {
      const int e = pass * L::threads + threadIdx.x;
      const auto some =
          Packet<Length>::load(&lengths(corner.row + e % tile_side, first + e / tile_side * run));
      for (int k = 0; k < run; ++k) to_pivots[e / tile_side * run + k][e % tile_side] = Math::spread(some[k]);
    }
#pragma unroll
    for (int pass = 0; pass < L::depth * L::words / L::packet / L::threads; ++pass) {
      const int e = (pass * L::threads + threadIdx.x) * L::packet;
      Words::load(words_of(first + e / L::words) + e % L::words)
          .store(&from_pivots[e / L::words][e % L::words]);
    }
    __syncthreads();

#pragma unroll 4
    for (int k = 0; k < L::depth; ++k) {
      Words to[L::each / L::packet];
      Words from[L::each / L::packet];
      for (int i = 0; i < L::each; i += L::packet) {
        to[i / L::packet] = Words::load(&to_pivots[k][L::row(i)]);
        from[i / L::packet] = Words::load(&from_pivots[k][L::word(i)]);
      }
#pragma unroll
      for (int i = 0; i < L::each; ++i) {
        for (int j = 0; j < L::each; ++j) {
          Word& own = best[i][j / L::packet][j % L::packet];
          own = Math::relax(own, to[i / L::packet][i % L::packet], from[j / L::packet][j % L::packet]);
        }
      }
    }
    __syncthreads();  // all have read, so the next pivots may be written
  }

#pragma unroll
  for (int i = 0; i < L::each; ++i) {
    for (int j = 0; j < L::each; j += L::packet)
      best[i][j / L::packet].store_global(words_of(corner.row + L::row(i)) + L::word(j));
  }
}

template <template <class> class Math> struct InRegisters {
  template <class Length> static void solve(DenseView<Length> lengths, cudaStream_t stream) {
    constexpr auto relax = relax_in_registers<Length, Math<Length>>;
    constexpr int threads = Layout<Length, Math<Length>>::threads;
    const auto others = static_cast<unsigned>(lengths.rows / tile_side - 1);
    for (unsigned pivot = 0; pivot <= others; ++pivot) {
      close_in_registers<<<1, dim3(warp_size, warp_size), 0, stream>>>(lengths, pivot);
      if (others == 0) return;
      relax<<<dim3(others, 2), threads, 0, stream>>>(lengths, Phase::cross, pivot);
      relax<<<dim3(others, others), threads, 0, stream>>>(lengths, Phase::rest, pivot);
    }
  }
};

// One length to a word, with an addition and a minimum.
template <class Length> struct Plain {
  using Word = Length;
  __device__ static Word spread(Length length) { return length; }
  __device__ static Word relax(Word best, Word a, Word b) {
    return std::is_same_v<Word, double> ? shorter(best, a + b)
                                        : min(best, a + b);  // f64 has no such instruction
  }
};

}  // namespace dwarfbench::apsp
