// cusparseSpMV on CSR, as cusparse_matrix.cuh sets it up.

#include "dwarfs/sparse/cusparse_matrix.cuh"
#include "dwarfs/sparse/spmv/spmv.hpp"

namespace dwarfbench::spmv {
namespace {

template <class T> class Cusparse : public GpuVariant<Spmv, T> {
 public:
  explicit Cusparse(const Csr<T>& a) : x_(a.cols), y_(a.owned.size()), a_(a, x_, y_) {}

  void upload(const Source<T>& in) override { x_.upload(in.x); }
  void run(cudaStream_t stream) override { a_.multiply(x_.data(), y_.data(), stream); }
  void download(Image<T>& out) override { y_.download(out.y); }
  std::vector<DeviceBytes> outputs() override { return {y_.bytes()}; }
  std::string note() const override { return a_.note(); }

 private:
  DeviceBuffer<T> x_, y_;
  sparse::CusparseMatrix<T> a_;
};

const auto registered = add_library<Spmv, Cusparse>({
    .name = "cusparse",
    .idea = "cusparseSpMV on CSR, preprocessed, with the faster of its algorithms",
    .version = sparse::cusparse_version,
});

}  // namespace
}  // namespace dwarfbench::spmv
