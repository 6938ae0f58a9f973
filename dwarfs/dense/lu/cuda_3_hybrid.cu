// The panel on the CPU (Tomov, Dongarra and Baboulin, 2010).
//
// Before, the card spent most of its time on the panel, with one block searching for a pivot. A CPU is good
// at such steps. Here the next panel is updated first, copied to the host and factored by the code of `omp`,
// while the card updates the rest. That pays only where the CPU and the link keep up with the update. In
// Nsight Systems, see whether the card waits between products.

#include "dwarfs/dense/lu/blocked.cuh"
#include "dwarfs/dense/lu/on_cpu.hpp"

namespace dwarfbench::lu {
namespace {

template <class T> void start_copy(DenseView<T> to, DenseView<T> from, cudaStream_t stream) {
  CUDA_CHECK(cudaMemcpy2DAsync(to.data, to.pitch * sizeof(T), from.data, from.pitch * sizeof(T),
                               from.cols * sizeof(T), from.rows, cudaMemcpyDefault, stream));
}

template <class T> struct Hybrid : Blocked<T> {
  using Blocked<T>::Blocked;

  // The stream has waited for the last panel's way back, so one buffer is enough.
  void factor_panel(Range panel, cudaStream_t stream) override {
    const DenseView<T> on_device = block_of(this->columns(), {panel.begin, this->n()}, panel);
    const DenseView<T> on_host{host_panel.data(), on_device.rows, on_device.cols, host_pitch};
    start_copy(on_host, on_device, stream);
    CUDA_CHECK(cudaStreamSynchronize(stream));

    factor_on_cpu(on_host, host_pivots.data(), multiply);
    for (Index step = 0; step < panel.size(); ++step) host_pivots[step] += panel.begin;

    start_copy(on_device, on_host, stream);
    CUDA_CHECK(cudaMemcpyAsync(this->pivots() + panel.begin, host_pivots.data(), panel.size() * sizeof(Index),
                               cudaMemcpyHostToDevice, stream));
  }

  void run(cudaStream_t stream) override { this->factor_all(look_ahead, stream); }

  Index host_pitch =
      round_up(this->n(), 32) + 16;  // columns a power of two apart would share sets of the cache
  PinnedBuffer<T> host_panel{this->width() * host_pitch};
  PinnedBuffer<Index> host_pivots{this->width()};
  gemm::CpuMultiplier<T> multiply;
  dense::LookAhead look_ahead;
};

const auto registered = add_rung<Lu, Hybrid>({
    .name = "cuda-3-hybrid",
    .idea = "the CPU factors the next panel while the card updates the rest",
    .techniques = {Technique::cpu_gpu_computation, Technique::host_communication},
    .kernels = {"trace_moves", "exchange_rows", "solve_for_u"},
    .tunables = {{"width", {192, 64, 128, 384}}},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::lu
