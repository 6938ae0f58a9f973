// Sliced ELL with column numbers of one or two bytes.
//
// Sliced ELL runs at the speed of memory, and in f64 a third of its bytes are column numbers. But
// neighbouring rows mostly have neighbouring columns. Here the 32 entries that a warp reads together share
// one base column, and each stores only its offset from it. Unlike DIA, this needs no diagonals: only columns
// that lie close. In Nsight Compute, watch the bytes read from memory fall.

#include "dwarfs/sparse/spmv/narrow.cuh"

namespace dwarfbench::spmv {
namespace {

constexpr int threads = 256;

template <class T, class Offset>
__global__ void narrow_slices(NarrowView<T, Offset> a, const T* __restrict__ x, T* y) {
  if (const Index row = global_thread(); row < a.rows) y[row] = a.row_times(row, x);
}

template <class T> class Narrow : public DeviceMatrix<T> {
 public:
  explicit Narrow(const Csr<T>& a) : a_(a) {}

  void multiply(const T* x, T* y, cudaStream_t stream) override {
    a_.with_view(
        [&](auto a) { narrow_slices<<<blocks_for(a.rows, threads), threads, 0, stream>>>(a, x, y); });
  }

 private:
  NarrowOnDevice<T> a_;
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
