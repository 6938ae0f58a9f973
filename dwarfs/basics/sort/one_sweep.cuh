// What the one-sweep sorts share: the count of all digits, the look back, and the order of launches.
#pragma once

#include "common/gpu/packet.cuh"
#include "dwarfs/basics/look_back.cuh"
#include "dwarfs/basics/sequence.cuh"
#include "dwarfs/basics/sort/radix.cuh"

namespace dwarfbench::sort {
namespace {

constexpr int counting_threads = 512;

// A digit has a counter in each bank of shared memory, and bank b counts for pass b % 4. The lanes go through
// the passes in different orders, so that no two are ever in one bank, whatever their digits.
__global__ void __launch_bounds__(counting_threads)
    count_all_digits(const Key* __restrict__ keys, Index n, unsigned* totals) {
  __shared__ unsigned counts[digits][warp_size];
  for (int i = threadIdx.x; i < digits * warp_size; i += counting_threads)
    counts[i / warp_size][lane_id()] = 0;
  __syncthreads();
  const auto count = [&](Key key) {
    for (int turn = 0; turn < passes; ++turn) {
      const int bank = lane_id() ^ turn;
      atomicAdd(&counts[byte_of(key, bank % passes)][bank], 1);
    }
  };

  constexpr int at_once = 4;
  constexpr int width = Packet<Key>::size;
  constexpr int batch = counting_threads * at_once * width;
  for (Index first = Index{blockIdx.x} * batch; first + batch <= n; first += Index{gridDim.x} * batch) {
    Packet<Key> packets[at_once];
#pragma unroll
    for (int p = 0; p < at_once; ++p)
      packets[p] = Packet<Key>::load(keys + first + (p * counting_threads + threadIdx.x) * width);
#pragma unroll
    for (int e = 0; e < at_once * width; ++e) count(packets[e / width][e % width]);
  }
  for (Index i = n - n % batch + global_thread(); i < n; i += grid_threads()) count(keys[i]);
  __syncthreads();

  for (int i = threadIdx.x; i < digits * passes; i += counting_threads) {
    const int byte = i / passes;
    const int pass = i % passes;
    unsigned sum = 0;
    for (int bank = i; bank < i + warp_size; bank += passes) sum += counts[byte][bank % warp_size];
    atomicAdd(&totals[pass * digits + flip_sign(byte, pass)], sum);
  }
}

struct Sweep {
  const Key* from;
  Key* to;
  Index n;
  int pass;
  const unsigned* totals;  // of each digit
  unsigned* news;          // of each tile and digit
  unsigned* next_tile;
};

// A thread's dealings with other tiles, about the digit that has its number. The news is the tile's own count
// plus `own`, or the place after its last such key plus `settled`.
template <int TileSize> struct DigitNews {
  static constexpr unsigned own = 1;
  static constexpr unsigned settled = own + TileSize + 1;

  unsigned* news;
  Index tile;

  __device__ unsigned& of(Index other) const { return news[other * digits + threadIdx.x]; }

  __device__ void announce(unsigned count) const {
    if (tile > 0) publish(of(tile), own + count);
  }

  // Returns where the tile's first such key goes. `start` is that place in the first tile, and 0 in any
  // other, so a look back ends at the first tile at the latest.
  __device__ unsigned settle(unsigned start, unsigned count) const {
    unsigned place = start;
    for (Index other = tile - 1; other >= 0; --other) {
      const unsigned found = await(of(other));
      place += found - (found >= settled ? settled : own);
      if (found >= settled) break;
    }
    publish(of(tile), settled + place + count);
    return place;
  }
};

struct SweepKernel {
  void (*function)(Sweep);
  int threads;
  int tile_size;
  std::size_t shared_bytes = 0;
};

class InSweeps : public SequenceOnDevice<Sort, Key> {
 public:
  InSweeps(const Lengths& lengths, SweepKernel kernel) : SequenceOnDevice(lengths), kernel_(kernel) {
    allow_shared_memory(kernel.function, kernel.shared_bytes);
  }

  void run(cudaStream_t stream) override {
    totals_.zero(stream);
    count_all_digits<<<counting_blocks_, counting_threads, 0, stream>>>(in.data(), n, totals_.data());
    for_each_pass(in.data(), spare_.data(), out.data(), [&](int pass, const Key* from, Key* to) {
      news_.zero(stream);
      kernel_.function<<<tiles_, kernel_.threads, kernel_.shared_bytes, stream>>>(
          {from, to, n, pass, totals_.data() + pass * digits, news_.data(), news_.data() + news_.size() - 1});
    });
  }

 private:
  SweepKernel kernel_;
  unsigned tiles_ = blocks_for(n, kernel_.tile_size);
  unsigned counting_blocks_ = std::min<unsigned>(tiles_, resident_blocks(count_all_digits, counting_threads));
  DeviceBuffer<Key> spare_{n};
  DeviceBuffer<unsigned> totals_{Index{passes * digits}};
  DeviceBuffer<unsigned> news_{Index{tiles_} * digits + 1};  // and then the count of tiles that have started
};

}  // namespace
}  // namespace dwarfbench::sort
