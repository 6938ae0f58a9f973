// Sliced ELL with column numbers of one or two bytes.
//
// Sliced ELL runs at the speed of memory, and in f64 a third of its bytes are column numbers. But
// neighbouring rows mostly have neighbouring columns. Here the 32 entries that a warp reads together share
// one base column, and each stores only its offset from it. Unlike DIA, this needs no diagonals: only columns
// that lie close. In Nsight Compute, watch the bytes read from memory fall.

#include "dwarfs/sparse/spmv/device.cuh"
#include "dwarfs/sparse/spmv/narrow.hpp"

namespace dwarfbench::spmv {
namespace {

constexpr int threads = 256;

// A step is one entry from each of a slice's rows.
template <class T, class Offset>
__global__ void narrow_slices(Index rows, const Index* first_steps, const Column* bases,
                              const Offset* offsets, const T* values, const T* __restrict__ x, T* y) {
  const Index row = global_thread();
  if (row >= rows) return;
  const Index first = first_steps[row / warp_size];
  const auto steps = static_cast<int>(first_steps[row / warp_size + 1] - first);
  bases += first;
  offsets += first * warp_size + lane_id();
  values += first * warp_size + lane_id();

  T sum = 0;
#pragma unroll 8
  for (int j = 0; j < steps; ++j, ++bases, offsets += warp_size, values += warp_size) {
    sum += __ldcs(values) * x[__ldg(bases) + __ldcs(offsets)];
  }
  y[row] = sum;
}

template <class T, class Offset> class NarrowSlices : public DeviceMatrix<T> {
 public:
  NarrowSlices(const Csr<T>& a, const Array<Index>& first_steps)
      : rows_(a.owned.size()), first_steps_(first_steps) {
    require_little_padding("narrow slices", first_steps.end()[-1] * warp_size, a.stored());
    const NarrowSteps<T, Offset, warp_size> host(a, first_steps);
    bases_ = DeviceBuffer<Column>(host.bases);
    offsets_ = DeviceBuffer<Offset>(host.offsets);
    values_ = DeviceBuffer<T>(host.values);
  }

  void multiply(const T* x, T* y, cudaStream_t stream) override {
    narrow_slices<<<blocks_for(rows_, threads), threads, 0, stream>>>(
        rows_, first_steps_.data(), bases_.data(), offsets_.data(), values_.data(), x, y);
  }

 private:
  Index rows_;
  DeviceBuffer<Index> first_steps_;
  DeviceBuffer<Column> bases_;
  DeviceBuffer<Offset> offsets_;
  DeviceBuffer<T> values_;
};

// Shorter offsets mean more steps where columns are scattered, so the width with fewer bytes in all is taken.
template <class T> class Narrow : public DeviceMatrix<T> {
 public:
  explicit Narrow(const Csr<T>& a) {
    const Array<Index> with_one_byte = plan_steps<std::uint8_t, warp_size>(a);
    const Array<Index> with_two_bytes = plan_steps<std::uint16_t, warp_size>(a);
    if (with_one_byte.end()[-1] * (sizeof(T) + 1) <= with_two_bytes.end()[-1] * (sizeof(T) + 2)) {
      matrix_ = std::make_unique<NarrowSlices<T, std::uint8_t>>(a, with_one_byte);
    } else {
      matrix_ = std::make_unique<NarrowSlices<T, std::uint16_t>>(a, with_two_bytes);
    }
  }
  void multiply(const T* x, T* y, cudaStream_t stream) override { matrix_->multiply(x, y, stream); }

 private:
  std::unique_ptr<DeviceMatrix<T>> matrix_;
};

template <class T> using Rung = OnDevice<Narrow, T>;

const auto registered = add_rung<Spmv, Rung>({
    .name = "cuda-8-narrow",
    .idea = "sliced ELL with column numbers of one or two bytes",
    .techniques = {Technique::compress_data, Technique::sparse_matrix_formats},
    .kernels = {"narrow_slices"},
    .beats_model = "its column numbers have one or two bytes, and the model counts four",
});

}  // namespace

template <class T> std::unique_ptr<DeviceMatrix<T>> make_narrow_matrix(const Csr<T>& a) {
  return std::make_unique<Narrow<T>>(a);
}

template std::unique_ptr<DeviceMatrix<float>> make_narrow_matrix(const Csr<float>&);
template std::unique_ptr<DeviceMatrix<double>> make_narrow_matrix(const Csr<double>&);

}  // namespace dwarfbench::spmv
