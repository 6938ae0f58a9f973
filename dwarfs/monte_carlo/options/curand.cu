// cuRAND's host API fills a buffer, and a kernel with the fast math of rung 5 consumes it. Generating is
// bound by arithmetic and consuming by memory, so chunks alternate between two streams, and the two overlap.

#include <curand.h>

#include "common/gpu/stream.cuh"
#include "dwarfs/monte_carlo/options/stored.cuh"

#define CURAND_CHECK(call) DWARFBENCH_CHECK_WITH(describe, call)

namespace dwarfbench::options {
namespace {

constexpr int threads = 128;

const char* describe(curandStatus_t status) {
  return status == CURAND_STATUS_ALLOCATION_FAILED ? "out of memory" : "a status of cuRAND";
}

// A last draw that the steps do not fill is packed, so that cuRAND makes no number in vain.
template <class T> __device__ Draw<T> load_draw(const Chunk<T>& chunk, Index path, int draw, int steps) {
  if (draw < steps / Draw<T>::size) return chunk.at(path, draw);
  const T* packed = reinterpret_cast<const T*>(&chunk.at(0, draw));
  Draw<T> numbers{};
  for (int i = 0; i < Draw<T>::size; ++i) {
    if (i < steps % Draw<T>::size) numbers.normal[i] = packed[i * chunk.paths.size() + path];
  }
  return numbers;
}

template <class T> __global__ void consume(const Job<T> job, const Chunk<T> chunk) {
  const Index i = global_thread();
  Index slot = -1;
  Payoffs payoffs{};
  if (i < chunk.paths.size()) {
    const auto place = job.place_of(chunk.paths.begin + i);
    slot = place.slot;
    payoffs =
        follow_path<FastMath<T>>(job, place.option, [&](int d) { return load_draw(chunk, i, d, job.steps); });
  }
  // Of the lanes that share a batch, the last adds for all.
  payoffs = {warp_scan_by_key(slot, payoffs.actual), warp_scan_by_key(slot, payoffs.geometric)};
  const bool last = __shfl_down_sync(all_lanes, slot, 1) != slot || lane_id() == warp_size - 1;
  if (last && slot >= 0) add_atomically(job.sums[slot], payoffs);
}

struct Setting {
  curandRngType_t generator;
  Index chunk_bytes;
};

// XORWOW is cuRAND's quickest generator, but its calls are slow to start, so it wins only on many numbers.
Setting best_setting(const Simulation& simulation) {
  const Index room = current_gpu().memory_bytes / 8;
  if (simulation.all_paths() < (Index{1} << 30) / simulation.steps)
    return {CURAND_RNG_PSEUDO_PHILOX4_32_10, std::min(room, Index{512} << 20)};
  return {CURAND_RNG_PSEUDO_XORWOW, std::min(room, Index{2} << 30)};
}

// A stream, with a generator and a buffer of its own.
template <class T> class Pipeline {
 public:
  Pipeline(const Simulation& simulation, const Setting& setting) : buffer_(simulation, setting.chunk_bytes) {
    CURAND_CHECK(curandCreateGenerator(generator_.out(), setting.generator));
    CURAND_CHECK(curandSetGeneratorOrdering(generator_, CURAND_ORDERING_PSEUDO_DYNAMIC));  // to suit the card
    CURAND_CHECK(curandSetStream(generator_, stream_));
  }

  Index chunks() const { return buffer_.chunks(); }

  void seed(std::uint64_t seed) {
    CURAND_CHECK(curandSetPseudoRandomGeneratorSeed(generator_, seed));
    CURAND_CHECK(curandSetGeneratorOffset(generator_, 0));
    CURAND_CHECK(curandGenerateSeeds(generator_));
  }

  void start_after(cudaStream_t other) { stream_.wait_for(other); }

  void simulate(const Job<T>& job, Index chunk_number) {
    const Chunk<T> chunk = buffer_.chunk(chunk_number);
    const Index count = round_up(job.steps * chunk.paths.size(), 2);  // cuRAND makes them in pairs
    if constexpr (sizeof(T) == 4) {
      CURAND_CHECK(curandGenerateNormal(generator_, reinterpret_cast<T*>(chunk.numbers), count, 0, 1));
    } else {
      CURAND_CHECK(curandGenerateNormalDouble(generator_, reinterpret_cast<T*>(chunk.numbers), count, 0, 1));
    }
    consume<<<blocks_for(chunk.paths.size(), threads), threads, 0, stream_>>>(job, chunk);
  }

  void finish_before(cudaStream_t other) {
    CUDA_CHECK(cudaEventRecord(done_, stream_));
    CUDA_CHECK(cudaStreamWaitEvent(other, done_));
  }

 private:
  ChunkBuffer<T> buffer_;
  Stream stream_;
  Event done_;
  Handle<curandGenerator_t, curandDestroyGenerator> generator_;
};

template <class T> class Curand : public OnDevice<T, own_generator> {
 public:
  explicit Curand(const Simulation& simulation)
      : OnDevice<T, own_generator>(simulation),
        pipelines_{{simulation, best_setting(simulation)}, {simulation, best_setting(simulation)}} {}

  void upload(const Portfolio& in) override {
    OnDevice<T, own_generator>::upload(in);
    seed_ = in.seed;
  }

  // A user seeds once and draws on. Every run here starts the sequences again, so that it gives the same
  // price.
  void reset() override {
    pipelines_[0].seed(seed_);
    pipelines_[1].seed(~seed_);
  }

 private:
  void price(const Job<T>& job, cudaStream_t stream) override {
    clear_sums(job, stream);
    for (auto& pipeline : pipelines_) pipeline.start_after(stream);
    for (Index i = 0; i < pipelines_[0].chunks(); ++i) pipelines_[i % 2].simulate(job, i);
    for (auto& pipeline : pipelines_) pipeline.finish_before(stream);
    sums_to_prices(job, stream);
  }

  Pipeline<T> pipelines_[2];
  std::uint64_t seed_ = 0;
};

const auto registered = add_library<Options, Curand>({
    .name = "curand",
    .idea = "cuRAND's host API, overlapped with a kernel that consumes its numbers",
    .version = [] { return library_version(curandGetProperty); },
});

}  // namespace
}  // namespace dwarfbench::options
