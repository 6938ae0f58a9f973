// Rader's method: a prime n is a convolution of only n - 1 points.
//
// Bluestein's convolution pads 1,009 points to 2,048, and is bound by its arithmetic. Rader's needs no
// padding and no chirps, but a permutation on the way in and on the way out (rader.hpp). Shared memory does
// those while global memory is read and written in order. The radices are chosen at run time, so that one
// kernel serves every prime that fits in a block. In Nsight Compute, see the instructions fall, until shared
// memory's wavefronts are the limit.

#include "common/gpu/async_copy.cuh"
#include "dwarfs/spectral/fft/chunks.cuh"
#include "dwarfs/spectral/fft/rader_stages.cuh"

namespace dwarfbench::fft {
namespace {

template <class T> struct RaderTile : Tile<T> {
  RaderStage stages[std::numeric_limits<RaderSlot>::digits];  // each at least halves the stride
  int count;
  int length;  // of the convolution
};

// Leaves a thread 80 registers in f32, and 168 in f64.
template <class T> constexpr int most_rader_threads = 768 * sizeof(float) / sizeof(T);

// Calls move(table[j]) for j = t, t + threads, ... below n. It reads several entries before it needs any.
template <class Move>
__device__ __forceinline__ void for_each_slot(const RaderSlot* table, int t, int threads, int n,
                                              const Move& move) {
  constexpr int ahead = 8;
#pragma unroll 1
  for (int j = t; j < n; j += ahead * threads) {
    int slot[ahead];
#pragma unroll
    for (int i = 0; i < ahead; ++i) slot[i] = __ldg(table + min(j + i * threads, n - 1));
#pragma unroll
    for (int i = 0; i < ahead; ++i) {
      if (j + i * threads < n) move(slot[i]);
    }
  }
}

template <class T>
__global__ void __launch_bounds__(most_rader_threads<T>, 1)
    rader_pass(const __grid_constant__ RaderTile<T> tile, const Complex<T>* factors, const RaderSlot* scatter,
               const RaderSlot* gather) {
  const int n = tile.pass.radix;
  const int threads = blockDim.y;
  const auto slots_of = [&](Seat seat) { return dynamic_shared<Complex<T>>() + seat.line * tile.pitch; };

  const Seat reading = tile.reading_seat(threads);
  const Complex<T>* from = tile.from + tile.line(reading).from + reading.t * tile.pass.columns();
  for_each_slot(scatter, reading.t, threads, n, [&](int slot) {
    copy_async(slots_of(reading) + slot, from);
    from += threads * tile.pass.columns();
  });
  commit_copies();
  for_each_slot(scatter, n + reading.t, threads, tile.length + 1,
                [&](int slot) { slots_of(reading)[slot] = {}; });
  wait_for_copies<0>();

  // Threads that sit across the lines share their factors, and have few bank conflicts at any stride.
  const Seat across = tile.seat(false, threads);
  ConvolvedLine<T>{slots_of(across), factors, across.t, threads}.convolve(tile.stages, tile.count);

  const Seat writing = tile.writing_seat(threads);
  if (!tile.has_line(writing)) return;
  const Pass::Line line = tile.line(writing);
  if (tile.pass.is_last()) {
    Complex<T>* to = tile.to + line.to + writing.t * tile.pass.stride;
    for_each_slot(gather, writing.t, threads, n, [&](int slot) {
      *to = slots_of(writing)[slot];
      to += threads * tile.pass.stride;
    });
  } else {  // the filter knows the direction, but the tile expects a forward transform
#pragma unroll 1
    for (int k = writing.t; k < n; k += threads)
      tile.twiddle_and_store(line, k, slots_of(writing)[gather[k]].flipped(tile.sign));
  }
}

// About 32 points a thread. A short line gets more threads, so that its loads fill sectors.
template <class T> int threads_per_line(int length) {
  int threads = 1;
  while (45 * threads < length || 4 * threads * threads <= length) threads *= 2;
  return std::min(threads, most_rader_threads<T> * 2 / 3);
}

template <class T> Step<T> rader_step(const Tile<T>& tile, const Factoring& factoring) {
  const Rader<T> plan(tile.pass.radix, factoring, tile.sign < 0);
  RaderTile<T> view{tile, {}, static_cast<int>(plan.stages.size()), factoring.length()};
  std::ranges::copy(plan.stages, view.stages);

  LineNeeds needs{threads_per_line<T>(view.length), view.length + 1};
  int lines = lines_per_tile<T>(tile.pass, needs);
  while (lines * needs.threads > most_rader_threads<T>) lines /= 2;
  needs.slots = staggered_pitch<T>(needs.slots, lines);
  return tiled_step(rader_pass<T>, view, needs, lines, upload_table(plan.factors), upload_table(plan.scatter),
                    upload_table(plan.gather));
}

// In the units of Factoring::cost. Its stages stay in registers, and cost less for each point.
template <class T> double bluestein_cost(Index n) {
  if (n > gpu_radix_limits<T>().other_row) return std::numeric_limits<double>::infinity();
  const auto padded = static_cast<double>(Bluestein<T>::padded_length(n, 64));
  return 4.9 * padded * std::log2(padded);
}

template <class T> Step<T> rader_or_other_step(const Tile<T>& tile) {
  const Index n = tile.pass.radix;
  // The margin is for x[0] and the stagger.
  const int longest = current_gpu().shared_bytes_per_block / sizeof(Complex<T>) - 128;
  if (!is_smooth(n) && n <= longest && prime_factors(n).size() == 1) {
    const Factoring factoring = best_convolution<T>(n, longest);
    if (factoring.cost < bluestein_cost<T>(n)) return rader_step(tile, factoring);
  }
  return cluster_or_any_step(tile);
}

template <class T> struct WithRader : InChunks<T> {
  WithRader(const Dimensions& shape, const Tuning& tuning) : InChunks<T>(shape, tuning, rader_method<T>()) {}
};

const auto registered = add_rung<Fft, WithRader>({
    .name = "cuda-9-rader",
    .idea = "Rader's convolution for primes, without padding",
    .techniques = {Technique::reduce_redundant_work, Technique::precompute},
    .kernels = {"rader_pass"},
    .tunables = chunk_tunables(),
});

}  // namespace

template <class T> Method<T> rader_method() { return {cluster_method<T>().limits, rader_or_other_step<T>}; }

template Method<float> rader_method();
template Method<double> rader_method();

}  // namespace dwarfbench::fft
