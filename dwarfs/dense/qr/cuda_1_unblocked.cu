// A reflector at a time, applied to all the columns on its right.
//
// One block makes the reflector, and then a block for each other column takes its product with v and
// subtracts. Every column's step reads and writes all that is left of the matrix, for four flops an element.
// In Nsight Compute, see DRAM throughput near its peak and the FP64 pipe nearly idle.

#include "common/gpu/block.cuh"
#include "dwarfs/dense/qr/device.cuh"

namespace dwarfbench::qr {
namespace {

constexpr int threads = 1024;

// The sum over the rows below the first.
template <class T> __device__ double product_of_tails(const T* x, const T* y, Index rows) {
  double sum = 0;
#pragma unroll 4
  for (Index row = 1 + threadIdx.x; row < rows; row += threads) sum += static_cast<double>(x[row]) * y[row];
  return block_total<threads>(sum);
}

template <class T> __global__ void __launch_bounds__(threads) make_reflector(T* column, Index rows, T* tau) {
  const T head = column[0];  // read before the barriers of the sum, and written after them
  const Reflector reflector(head, product_of_tails(column, column, rows));
#pragma unroll 4
  for (Index row = 1 + threadIdx.x; row < rows; row += threads) column[row] *= reflector.scale;
  if (threadIdx.x != 0) return;
  column[0] = reflector.diagonal;
  *tau = reflector.tau;
}

template <class T>
__global__ void __launch_bounds__(threads)
    apply_reflector(const T* __restrict__ v, const T* tau, DenseView<T> others) {
  T* __restrict__ column = &others(blockIdx.x, 0);
  const T head = column[0];
  const T weight = *tau * (head + product_of_tails<T>(v, column, others.cols));
#pragma unroll 4
  for (Index row = 1 + threadIdx.x; row < others.cols; row += threads) column[row] -= weight * v[row];
  if (threadIdx.x == 0) column[0] = head - weight;
}

template <class T> struct Unblocked : OnDevice<T> {
  using OnDevice<T>::OnDevice;
  void run(cudaStream_t stream) override { factor_by_columns(this->columns(), this->tau(), stream); }
};

const auto registered = add_rung<Qr, Unblocked>({
    .name = "cuda-1-unblocked",
    .idea = "a reflector at a time, applied to all the other columns",
    .techniques = {Technique::coalesced_access},
    .kernels = {"make_reflector", "apply_reflector"},
});

}  // namespace

template <class T> void factor_by_columns(DenseView<T> block, T* tau, cudaStream_t stream) {
  for (Index j = 0; j < block.rows; ++j) {
    const DenseView<T> others = block_of(block, {j, block.cols}, {j + 1, block.rows});
    make_reflector<<<1, threads, 0, stream>>>(&block(j, j), others.cols, tau + j);
    if (others.rows > 0) apply_reflector<<<others.rows, threads, 0, stream>>>(&block(j, j), tau + j, others);
  }
}

template void factor_by_columns(DenseView<float>, float*, cudaStream_t);
template void factor_by_columns(DenseView<double>, double*, cudaStream_t);

}  // namespace dwarfbench::qr
