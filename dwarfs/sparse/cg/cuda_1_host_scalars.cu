// The textbook's iteration, a kernel a line, with the scalars on the host.
//
// The product is spmv's best for the matrix, here as on the next two rungs. Each of the three dot products
// is copied back, and the card stands idle while the host waits, divides and launches. In Nsight Systems, see
// three gaps in every iteration.

#include "dwarfs/sparse/cg/separate.cuh"

namespace dwarfbench::cg {
namespace {

struct Given {
  double value;
  __device__ double operator()() const { return value; }
};

template <class T> class HostScalars : public SeparateKernels<T> {
 public:
  using SeparateKernels<T>::SeparateKernels;

  void run(cudaStream_t stream) override {
    const Vectors<T> v = this->vectors();
    T* z = this->z_.data();
    const unsigned blocks = this->blocks_;
    const auto dot = [&](const T* first, const T* second) {
      this->dot_(first, second, sum_.data(), stream);
      OnGpu::copy(on_host_.data(), sum_.data(), 1, stream);
      OnGpu::wait(stream);
      return on_host_[0];
    };

    this->start_vectors(stream);
    Scalars s = first_scalars({dot(v.r, v.r), dot(v.r, v.p)});
    do {
      this->a_.multiply(v.p, v.q, stream);
      s.pq = dot(v.p, v.q);
      s.count_iteration();
      add_multiple<<<blocks, threads, 0, stream>>>(v.n, Given{-s.alpha()}, v.q, v.r);
      precondition<<<blocks, threads, 0, stream>>>(v.n, v.inverse_diagonal, v.r, z);
      s.rr = dot(v.r, v.r);
      s.rz = dot(v.r, z);
      add_multiple<<<blocks, threads, 0, stream>>>(v.n, Given{s.alpha()}, v.p, v.x);
      add_to_multiple<<<blocks, threads, 0, stream>>>(v.n, Given{s.beta()}, z, v.p);
    } while (!s.is_over(this->stopping_));
    last_ = s;
  }

  void reset() override { last_ = {}; }
  void download(Solution<T>& out) override {
    this->x_.download(out.x);
    last_.report(out);
  }

 private:
  DeviceBuffer<double> sum_{Index{1}};
  PinnedBuffer<double> on_host_{1};
  Scalars last_{};
};

const auto registered = add_rung<Cg, HostScalars>({
    .name = "cuda-1-host-scalars",
    .idea = "a kernel for each operation, with the scalars on the host",
    .techniques = {Technique::coalesced_access, Technique::sparse_matrix_formats},
    .kernels = {"dot_product", "add_multiple", "add_to_multiple", "precondition"},
});

}  // namespace
}  // namespace dwarfbench::cg
