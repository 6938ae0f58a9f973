// The iterations are a loop in a CUDA graph, which the card itself ends.
//
// The host still launches three kernels an iteration, and waits for one. Where those are short, it cannot
// keep up. Here the iteration is the body of a `while` node, and the thread that finishes the residual's norm
// sets its condition. In Nsight Systems, see one call for all the iterations.

#include "dwarfs/sparse/cg/device.cuh"
#include "dwarfs/sparse/cg/fused.cuh"
#include "dwarfs/sparse/cg/product.cuh"

namespace dwarfbench::cg {
namespace {

#if CUDART_VERSION >= 12040

struct SetCondition {
  cudaGraphConditionalHandle goes_on;
  __device__ void operator()(bool is_over) const { cudaGraphSetConditional(goes_on, is_over ? 0 : 1); }
};

// Returns the body of a new loop, which runs while `goes_on` is set.
cudaGraph_t add_loop(cudaGraph_t graph, cudaGraphConditionalHandle goes_on) {
  cudaGraphNodeParams loop{cudaGraphNodeTypeConditional};
  loop.conditional.handle = goes_on;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  CUDA_CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
#else
  CUDA_CHECK(cudaGraphAddNode(&node, graph, nullptr, 0, &loop));
#endif
  return loop.conditional.phGraph_out[0];
}

template <class T> class Graph : public OnDevice<T> {
 public:
  Graph(const System<T>& system, const Tuning& tuning)
      : OnDevice<T>(system), multiply_(system.a, tuning["waves"]) {
    int driver = 0;
    CUDA_CHECK(cudaDriverGetVersion(&driver));
    if (driver < 12040) throw Skip("a loop in a graph needs a driver for CUDA 12.4");

    CUDA_CHECK(cudaGraphCreate(graph_.out(), 0));
    SetCondition set{};  // it is 1 whenever the graph starts
    CUDA_CHECK(cudaGraphConditionalHandleCreate(&set.goes_on, graph_, 1, cudaGraphCondAssignDefault));
    cudaGraph_t body = add_loop(graph_, set.goes_on);

    const Stream recorder;
    CUDA_CHECK(
        cudaStreamBeginCaptureToGraph(recorder, body, nullptr, nullptr, 0, cudaStreamCaptureModeThreadLocal));
    multiply_(this->vectors(), this->scalars_.data(), recorder);
    passes_.update(recorder, set);
    passes_.advance(recorder);
    CUDA_CHECK(cudaStreamEndCapture(recorder, &body));
    CUDA_CHECK(cudaGraphInstantiate(executable_.out(), graph_, 0));
    CUDA_CHECK(cudaGraphUpload(executable_, recorder));
    OnGpu::wait(recorder);
  }

  void run(cudaStream_t stream) override {
    passes_.start(stream);
    CUDA_CHECK(cudaGraphLaunch(executable_, stream));
  }

  std::string note() const override { return multiply_.note(); }

 private:
  ProductWithDot<T> multiply_;
  FusedPasses<T, SetCondition> passes_{this->vectors(), this->scalars_.data(), this->stopping_};
  Handle<cudaGraph_t, cudaGraphDestroy> graph_;
  Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

#else

template <class T> struct Graph : OnDevice<T> {
  explicit Graph(const System<T>& system) : OnDevice<T>(system) {
    throw Skip("a loop in a graph needs CUDA 12.4");
  }
  void run(cudaStream_t /*stream*/) override {}
};

#endif

const auto registered = add_rung<Cg, Graph>({
    .name = "cuda-4-graph",
    .idea = "the iterations are a loop in a CUDA graph, which the card ends",
    .techniques = {Technique::host_communication, Technique::precompute},
    .kernels = {"start_solve", "product_and_dot", "update_residual", "advance_solution"},
    .tunables = {{"waves", {4, 1, 16}}},
    .beats_model = narrow_beats_model,
});

}  // namespace
}  // namespace dwarfbench::cg
