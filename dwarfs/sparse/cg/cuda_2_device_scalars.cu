// The scalars stay on the card.
//
// Before, the card waited for the host three times an iteration. Here the dot products stay in device memory,
// and the kernels divide for themselves. The host needs only to know whether to go on, and hears that while
// the last two kernels of the iteration are running. In Nsight Systems, watch the gaps close.

#include "dwarfs/sparse/cg/separate.cuh"

namespace dwarfbench::cg {
namespace {

struct Quotient {
  const double* over;
  const double* under;
  double sign = 1;
  __device__ double operator()() const { return sign * *over / *under; }
};

// The new r.z has come to a place of its own, as beta needs the old one too.
__global__ void close_iteration(Scalars* scalars, const Norms* of_r, Stopping stopping,
                                EndSignal::Sender send) {
  record_update(*scalars, *of_r);
  send(scalars->is_over(stopping));
}

template <class T> class DeviceScalars : public SeparateKernels<T> {
 public:
  using SeparateKernels<T>::SeparateKernels;

  void run(cudaStream_t stream) override {
    const Vectors<T> v = this->vectors();
    T* z = this->z_.data();
    const unsigned blocks = this->blocks_;
    Scalars* s = this->scalars_.data();

    this->start_vectors(stream);
    this->scalars_.zero(stream);
    this->dot_(v.r, v.r, &s->bb, stream);
    this->dot_(v.r, v.p, &s->rz, stream);
    do {
      this->a_.multiply(v.p, v.q, stream);
      this->dot_(v.p, v.q, &s->pq, stream);
      add_multiple<<<blocks, threads, 0, stream>>>(v.n, Quotient{&s->rz, &s->pq, -1}, v.q, v.r);
      precondition<<<blocks, threads, 0, stream>>>(v.n, v.inverse_diagonal, v.r, z);
      this->dot_(v.r, v.r, &of_r_.data()->rr, stream);
      this->dot_(v.r, z, &of_r_.data()->rz, stream);
      close_iteration<<<1, 1, 0, stream>>>(s, of_r_.data(), this->stopping_, end_.sender());
      end_.expect(stream);
      add_multiple<<<blocks, threads, 0, stream>>>(v.n, Quotient{&s->last_rz, &s->pq}, v.p, v.x);
      add_to_multiple<<<blocks, threads, 0, stream>>>(v.n, Quotient{&s->rz, &s->last_rz}, z, v.p);
    } while (!end_.is_over());
  }

 private:
  DeviceBuffer<Norms> of_r_{Index{1}};
  EndSignal end_;
};

const auto registered = add_rung<Cg, DeviceScalars>({
    .name = "cuda-2-device-scalars",
    .idea = "the scalars stay on the card, and the host queues ahead",
    .techniques = {Technique::host_communication, Technique::reduce_synchronization},
    .kernels = {"dot_product", "add_multiple", "add_to_multiple", "precondition", "close_iteration"},
});

}  // namespace
}  // namespace dwarfbench::cg
