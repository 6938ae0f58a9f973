// Any length: mixed radix, and Bluestein's convolution for primes.
//
// The rungs so far need powers of two. A Pass does not: its radix is any factor of the length, so all that is
// missing is kernels for other radices. One whose prime factors are 2, 3, 5 and 7 goes through small stages
// in shared memory. Any other becomes a convolution of a power of two (bluestein.cuh). In Nsight Compute, see
// a length of 1,009 take one launch, and cross the memory bus once.

#include "dwarfs/spectral/fft/bluestein.cuh"

namespace dwarfbench::fft {
namespace {

template <class T>
__global__ void __launch_bounds__(512) mixed_radix_pass(Tile<T> tile, const Complex<T>* roots) {
  const int n = tile.pass.radix;
  const int threads = blockDim.y;
  const Seat reading = tile.reading_seat(threads);
  const Seat writing = tile.writing_seat(threads);

  // A line's shared memory has two halves, and `half` is the start of the one that holds its points.
  Complex<T>* shared = dynamic_shared<Complex<T>>();
  int half = 0;
  const Pass::Line source = tile.line(reading);
#pragma unroll 4
  for (int j = reading.t; j < n; j += threads) shared[reading.line * tile.pitch + j] = tile.load(source, j);
  __syncthreads();

  Complex<T>* points = shared + writing.line * tile.pitch;
  for (int stride = 1; stride < n; half = n - half) {
    stride *= next_stage(n / stride, [&](auto radix) {
      constexpr int r = decltype(radix)::value;
      for (unsigned i = writing.t; i < n / r; i += threads)
        stockham_butterfly<r>(points + half, points + n - half, roots, n, stride, i / stride, i % stride);
    });
    __syncthreads();
  }
  if (!tile.has_line(writing)) return;

  const Pass::Line target = tile.line(writing);
  for (int k = writing.t; k < n; k += threads) tile.twiddle_and_store(target, k, points[half + k]);
}

template <class T> Step<T> mixed_radix_step(const Tile<T>& tile) {
  const Pass& pass = tile.pass;
  const int n = pass.radix;
  LineNeeds needs{1, 2 * n + 1};
  while (needs.threads * 12 < n) needs.threads *= 2;
  return tiled_step(mixed_radix_pass<T>, tile, needs, lines_per_tile<T>(pass, needs),
                    upload_table(roots_of_unity<T>(n)));
}

template <class T> struct AnyLength : Planned<T> {
  explicit AnyLength(const Dimensions& shape) : Planned<T>(shape, chain_steps<T>(shape, any_step<T>)) {}
};

const auto registered = add_rung<Fft, AnyLength>({
    .name = "cuda-6-any-length",
    .idea = "mixed radix, and Bluestein's convolution in one kernel",
    .techniques = {Technique::kernel_fusion, Technique::precompute},
    .kernels = {"power_of_two_pass", "mixed_radix_pass", "bluestein_pass", "chirp_and_pad", "apply_filter",
                "chirp_and_cut"},
});

}  // namespace

template <class T> Step<T> any_step(const Tile<T>& tile) {
  const Pass& pass = tile.pass;
  if (is_power_of_two(pass.radix)) return power_of_two_step<T>(tile);
  if (is_smooth(pass.radix)) return mixed_radix_step<T>(tile);
  if (pass.radix <= gpu_radix_limits<T>().other_row) return bluestein_step<T>(tile);
  return long_bluestein_step<T>(tile);
}

template Step<float> any_step(const Tile<float>&);
template Step<double> any_step(const Tile<double>&);

}  // namespace dwarfbench::fft
