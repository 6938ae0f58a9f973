// cuSPARSE's product, as spmv sets it up, and cuBLAS for the vectors.
//
// The libraries get all that their calls allow: the scalars stay on the card, where two kernels of one thread
// divide them, and the host queues ahead as on the second rung. The new p is made in z, by one call.

#include "common/gpu/cublas.cuh"
#include "common/workload/precisions.hpp"
#include "dwarfs/sparse/cg/device.cuh"
#include "dwarfs/sparse/cusparse_matrix.cuh"

namespace dwarfbench::cg {
namespace {

// What cuBLAS writes and reads, in the precision of the vectors.
template <class T> struct Factors {
  T pq, rr, rz;
  T alpha, minus_alpha, beta;
};

template <class T> __global__ void find_alpha(Factors<T>* f, Scalars* scalars, bool is_first) {
  if (is_first) *scalars = first_scalars({f->rr, f->rz});
  f->alpha = f->rz / f->pq;
  f->minus_alpha = -f->alpha;
}

template <class T>
__global__ void find_beta(Factors<T>* f, Scalars* scalars, Stopping stopping, EndSignal::Sender send) {
  record_update(*scalars, {f->rr, f->rz});
  f->beta = static_cast<T>(scalars->beta());
  send(scalars->is_over(stopping));
}

template <class T> class Libraries : public OnDevice<T> {
 public:
  explicit Libraries(const System<T>& system) : OnDevice<T>(system), a_(system.a, this->p_, this->q_) {
    CUBLAS_CHECK(cublasSetPointerMode(blas_.on(nullptr), CUBLAS_POINTER_MODE_DEVICE));
  }

  void run(cudaStream_t stream) override {
    Vectors<T> v = this->vectors();
    T* z = z_.data();
    Factors<T>* f = factors_.data();
    const auto n = static_cast<int>(v.n);
    const cublasHandle_t blas = blas_.on(stream);
    const auto axpy = [&](const T* factor, const T* from, T* to) {
      CUBLAS_CHECK(routine_for<T>(cublasSaxpy, cublasDaxpy)(blas, n, factor, from, 1, to, 1));
    };
    const auto dot = [&](const T* first, const T* second, T* sum) {
      CUBLAS_CHECK(routine_for<T>(cublasSdot, cublasDdot)(blas, n, first, 1, second, 1, sum));
    };
    const auto precondition_and_sum = [&](T* to) {
      CUBLAS_CHECK(routine_for<T>(cublasSdgmm, cublasDdgmm)(blas, CUBLAS_SIDE_LEFT, n, 1, v.r, n,
                                                            v.inverse_diagonal, 1, to, n));
      dot(v.r, to, &f->rz);
      dot(v.r, v.r, &f->rr);
    };

    this->x_.zero(stream);
    OnGpu::copy(v.r, v.b, v.n, stream);
    precondition_and_sum(v.p);
    for (bool is_first = true; is_first || !end_.is_over(); is_first = false) {
      if (!is_first) std::swap(v.p, z);
      a_.multiply(v.p, v.q, stream);
      dot(v.p, v.q, &f->pq);
      find_alpha<<<1, 1, 0, stream>>>(f, this->scalars_.data(), is_first);
      axpy(&f->minus_alpha, v.q, v.r);
      precondition_and_sum(z);
      find_beta<<<1, 1, 0, stream>>>(f, this->scalars_.data(), this->stopping_, end_.sender());
      end_.expect(stream);
      axpy(&f->alpha, v.p, v.x);
      axpy(&f->beta, v.p, z);
    }
  }

  std::string note() const override { return a_.note(); }

 private:
  sparse::CusparseMatrix<T> a_;
  CublasHandle blas_;
  DeviceBuffer<T> z_{this->n_};
  DeviceBuffer<Factors<T>> factors_{Index{1}};
  EndSignal end_;
};

const auto registered = add_library<Cg, Libraries>({
    .name = "cusparse",
    .idea = "cusparseSpMV and cuBLAS, with the scalars on the card",
    .version = sparse::cusparse_version,
});

}  // namespace
}  // namespace dwarfbench::cg
