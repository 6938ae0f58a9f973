// Passes meet in L2: the data goes through them a chunk at a time.
//
// Each pass already runs near the memory bandwidth, so what is left is their number. But the first passes of
// a plan stay within slabs, such as the planes of a cube or the transforms of a batch. Here a few megabytes
// of slabs go through all those passes before the next begin, and each pass finds in L2 what the last one
// wrote. One such launch cannot fill the card, so a CUDA graph runs several chunks side by side. In Nsight
// Compute, with --graph-profiling graph, see the DRAM traffic fall.

#include "common/gpu/stream.cuh"
#include "dwarfs/spectral/fft/chunks.cuh"

namespace dwarfbench::fft {
namespace {

// A pass never moves a point out of its slab, and no later pass has a smaller one.
Index slab_of(const Pass& pass) { return pass.radix * pass.columns(); }

template <class T> class ChunkedPlan {
 public:
  ChunkedPlan(const Dimensions& shape, const Complex<T>* in, Complex<T>* out, Method<T> method,
              const Tuning& tuning)
      : shape_(shape),
        in_(in),
        out_(out),
        method_(method),
        passes_(plan_passes(shape, method.limits)),
        scratch_(scratch_elements(passes_)) {
    choose_chunks(std::min(tuning["chunk_kb"] * Index{1024}, current_gpu().l2_bytes / 6) /
                  Index{sizeof(Complex<T>)});
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      steps_.push_back(plan_step(i, i < chunked_ ? chunk_ : shape.elements()));
      if (i < chunked_ && shape.elements() % chunk_ > 0)
        last_steps_.push_back(plan_step(i, shape.elements() % chunk_));
    }
    if (chunked_ > 0) capture(std::vector<Stream>(tuning["branches"]));
  }

  void run(cudaStream_t stream) {
    if (chunked_ > 0) CUDA_CHECK(cudaGraphLaunch(graph_, stream));
    for_each_pass(passes_, in_, out_, scratch_.data(), [&](std::size_t i, auto* from, auto* to) {
      if (i >= chunked_) steps_[i](from, to, stream);
    });
  }

 private:
  void choose_chunks(Index most_elements) {
    // A long convolution has work arrays, which chunks that run side by side cannot share.
    const auto fits = [&](const Pass& pass) {
      return slab_of(pass) <= most_elements &&
             (is_smooth(pass.radix) || pass.radix <= gpu_radix_limits<T>().other_row);
    };
    const std::size_t count = std::find_if_not(passes_.begin(), passes_.end(), fits) - passes_.begin();
    if (count < 2 || shape_.elements() <= 2 * most_elements) return;  // nothing to gain
    const Index slab = slab_of(passes_[count - 1]);
    chunked_ = count;
    chunk_ = most_elements / slab * slab;
  }

  Step<T> plan_step(std::size_t i, Index elements) const {
    Pass pass = passes_[i];
    pass.outer = elements / slab_of(pass);
    Tile<T> tile = tile_of<T>(pass, shape_.inverse);
    tile.evict_input = i < chunked_;  // which leaves L2 to what one pass writes for the next
    tile.evict_output = i + 1 == chunked_;
    return method_.make_step(tile);
  }

  void capture(const std::vector<Stream>& branches) {
    const Index elements = shape_.elements();
    CUDA_CHECK(cudaStreamBeginCapture(branches[0], cudaStreamCaptureModeThreadLocal));
    for (std::size_t b = 1; b < branches.size(); ++b) branches[b].wait_for(branches[0]);
    for (Index first = 0; first < elements; first += chunk_) {
      const std::vector<Step<T>>& steps = first + chunk_ <= elements ? steps_ : last_steps_;
      for_each_pass(passes_, in_, out_, scratch_.data(), [&](std::size_t i, auto* from, auto* to) {
        if (i < chunked_) steps[i](from + first, to + first, branches[first / chunk_ % branches.size()]);
      });
    }
    for (std::size_t b = 1; b < branches.size(); ++b) branches[0].wait_for(branches[b]);
    Handle<cudaGraph_t, cudaGraphDestroy> captured;
    CUDA_CHECK(cudaStreamEndCapture(branches[0], captured.out()));
    CUDA_CHECK(cudaGraphInstantiate(graph_.out(), captured, 0));
  }

  const Dimensions& shape_;
  const Complex<T>* in_;
  Complex<T>* out_;
  Method<T> method_;
  std::vector<Pass> passes_;
  DeviceBuffer<Complex<T>> scratch_;
  std::size_t chunked_ = 0;  // how many of the passes go chunk by chunk
  Index chunk_ = 0;          // in points
  std::vector<Step<T>> steps_;
  std::vector<Step<T>> last_steps_;  // for a shorter last chunk
  Handle<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

template <class T> struct Chunks : InChunks<T> {
  Chunks(const Dimensions& shape, const Tuning& tuning)
      : InChunks<T>(shape, tuning, {gpu_radix_limits<T>(), any_step<T>}) {}
};

const auto registered = add_rung<Fft, Chunks>({
    .name = "cuda-7-chunks",
    .idea = "passes go chunk by chunk, and meet in L2",
    .techniques = {Technique::spatial_blocking, Technique::host_communication},
    .kernels = {"power_of_two_pass", "mixed_radix_pass", "bluestein_pass", "chirp_and_pad", "apply_filter",
                "chirp_and_cut"},
    .tunables = chunk_tunables(),
});

}  // namespace

template <class T>
BoundTransform plan_in_chunks(const Dimensions& shape, const Complex<T>* in, Complex<T>* out,
                              Method<T> method, const Tuning& tuning) {
  const auto plan = std::make_shared<ChunkedPlan<T>>(shape, in, out, method, tuning);
  return [plan](cudaStream_t stream) { plan->run(stream); };
}

template BoundTransform plan_in_chunks(const Dimensions&, const Complex<float>*, Complex<float>*,
                                       Method<float>, const Tuning&);
template BoundTransform plan_in_chunks(const Dimensions&, const Complex<double>*, Complex<double>*,
                                       Method<double>, const Tuning&);

}  // namespace dwarfbench::fft
