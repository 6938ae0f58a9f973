// Two passes in one launch: the second follows the first at a fixed distance.
//
// In rung 7, a launch ends only when its slowest block does, so it takes several chunks at once to fill the
// card, and together they overflow L2. Here the blocks of one launch take turns at the two passes. A tile of
// the second needs a whole slab of the first, and a counter for each slab says when that is done. It is so
// far behind that it seldom waits, and no farther. In Nsight Compute, see DRAM write little more than the
// output, and L2 near its peak throughput.

#include <cuda/atomic>

#include "dwarfs/spectral/fft/chunks.cuh"
#include "dwarfs/spectral/fft/slab_tiles.cuh"

namespace dwarfbench::fft {
namespace {

struct Schedule {
  int tiles;  // of each pass
  int lag;    // in tiles
  int* tickets;
  int* finished;  // for each slab, how many tiles of its first pass
};

// Even tickets are for the first pass. A block waits only for earlier tickets, whose blocks have started, so
// neither the order in which blocks start nor their number can cause a deadlock.
template <class T, class Slab>
__global__ void __launch_bounds__(Slab::threads, most_threads<T>(Slab::points) / Slab::threads)
    pipelined_passes(Slab slab, Schedule schedule, const Complex<T>* in, Complex<T>* out) {
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(schedule.tickets, 1);
  __syncthreads();
  const bool second = ticket % 2 == 1;
  const int tile = ticket / 2 - (second ? schedule.lag : 0);
  if (tile < 0 || tile >= schedule.tiles) return;  // while the pipeline fills, or drains

  const cuda::atomic_ref<int, cuda::thread_scope_device> finished(schedule.finished[tile / Slab::tiles]);
  if (second) {
    while (threadIdx.x == 0 && finished.load(cuda::memory_order_acquire) < Slab::tiles) {
    }
    __syncthreads();
    slab.second_pass(tile, out);
  } else {
    slab.first_pass(tile, in, out);
    __syncthreads();  // the release then covers the whole block's stores
    if (threadIdx.x == 0) finished.fetch_add(1, cuda::memory_order_release);
  }
}

// Empty if the card has too little shared memory or L2.
template <class T, int First, int Second, int Longest = First>
Step<T> pipeline_step(const Pass& first, bool inverse) {
  using Slab = SlabTiles<T, First, Second, Longest>;
  const auto kernel = pipelined_passes<T, Slab>;
  if (Slab::shared_bytes >= current_gpu().shared_bytes_per_block) return {};
  allow_shared_memory(kernel, Slab::shared_bytes);

  // A slab's last tile should be done. Half of the resident blocks are on the first pass, and some are slow.
  const int blocks = resident_blocks(kernel, Slab::threads, Slab::shared_bytes);
  const int lag = Slab::tiles + blocks * 3 / 4;
  if (lag * Slab::tile_points * Index{sizeof(Complex<T>)} > current_gpu().l2_bytes * 3 / 4) return {};

  const Index slabs = first.lines() / Second;
  const int tiles = static_cast<int>(slabs * Slab::tiles);
  const auto counters = std::make_shared<DeviceBuffer<int>>(1 + slabs);
  const Schedule schedule{tiles, std::min(lag, tiles), counters->data(), counters->data() + 1};
  const Table<T> roots = upload_table(nested_roots<T>(Slab::points * Second));
  const unsigned grid = blocks_for(Index{2} * (tiles + schedule.lag), 1);
  return [=](const Complex<T>* from, Complex<T>* to, cudaStream_t stream) {
    const Slab slab{roots->data(), T(inverse ? -1 : 1), first.is_last()};
    counters->zero(stream);
    kernel<<<grid, Slab::threads, Slab::shared_bytes, stream>>>(slab, schedule, from, to);
  };
}

// The first two passes as one step, if they make up slabs that have a kernel.
template <class T> Step<T> first_two_passes(const std::vector<Pass>& passes, bool inverse) {
  if (passes.size() < 2 || !passes[1].is_last()) return {};
  const auto are = [&](Index first, Index second) {
    return passes[0].radix == first && passes[1].radix == second;
  };
  if (are(256, 256)) return pipeline_step<T, 256, 256>(passes[0], inverse);
  // A plane's first pass reads rows, so its tiles may be smaller, and more of them overlap on an SM.
  if (are(512, 256) && passes[0].is_last()) return pipeline_step<T, 512, 256, 256>(passes[0], inverse);
  if (are(512, 256)) return pipeline_step<T, 512, 256>(passes[0], inverse);
  if (are(512, 512)) return pipeline_step<T, 512, 512>(passes[0], inverse);
  if (are(1024, 512)) return pipeline_step<T, 1024, 512>(passes[0], inverse);
  if (are(1024, 1024)) return pipeline_step<T, 1024, 1024>(passes[0], inverse);
  return {};
}

// The whole transform, or nothing if its first passes do not suit.
template <class T> GpuTransform<T> plan_pipelined(const Dimensions& shape, Method<T> method) {
  const std::vector<Pass> passes = plan_passes(shape, method.limits);
  const Step<T> already_done = [](auto...) {};
  std::vector<Step<T>> steps = {first_two_passes<T>(passes, shape.inverse), already_done};
  if (!steps[0]) return {};
  for (std::size_t i = 2; i < passes.size(); ++i)
    steps.push_back(method.make_step(tile_of<T>(passes[i], shape.inverse)));
  return chain_steps<T>(passes, steps);
}

template <class T> class Pipeline : public OnDevice<T> {
 public:
  Pipeline(const Dimensions& shape, const Tuning& tuning)
      : OnDevice<T>(shape), pipelined_(plan_pipelined(shape, rader_method<T>())) {
    if (!pipelined_) in_chunks_ = plan_in_chunks(shape, this->in(), this->out(), rader_method<T>(), tuning);
  }

  void run(cudaStream_t stream) override {
    if (!pipelined_) return in_chunks_(stream);
    pipelined_(this->x.data(), this->y.data(), stream);
  }

 private:
  GpuTransform<T> pipelined_;
  BoundTransform in_chunks_;
};

const auto registered = add_rung<Fft, Pipeline>({
    .name = "cuda-10-pipeline",
    .idea = "two passes in one launch, the second at a fixed distance",
    .techniques = {Technique::inter_block_synchronization, Technique::kernel_fusion,
                   Technique::spatial_blocking},
    .kernels = {"pipelined_passes"},
    .tunables = chunk_tunables(),
});

}  // namespace

template <class T> GpuTransform<T> plan_on_gpu(const Dimensions& shape) {
  const Method<T> method = rader_method<T>();
  const GpuTransform<T> pipelined = plan_pipelined(shape, method);
  return pipelined ? pipelined : chain_steps<T>(shape, method.make_step, method.limits);
}

template GpuTransform<float> plan_on_gpu(const Dimensions&);
template GpuTransform<double> plan_on_gpu(const Dimensions&);

}  // namespace dwarfbench::fft
