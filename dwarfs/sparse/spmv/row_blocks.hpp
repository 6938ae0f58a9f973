// The distributed variants: the dwarf's product across ranks, with a y to write to.
#pragma once

#include "dwarfs/sparse/shared_product.hpp"
#include "dwarfs/sparse/spmv/spmv.hpp"

namespace dwarfbench::spmv {

using sparse::interior_rows;
using sparse::with_local_columns;

template <class T, class Side, class Matrix> class RowBlocks : public DistributedVariant<Spmv, T, Side> {
 public:
  RowBlocks(const Csr<T>& a, const Group& group) : a_(a, group), y_(a.owned.size()) {}

  void upload(const Source<T>& in) override {
    Side::copy(a_.own_x(), in.x.data(), in.x.size(), nullptr);
    Side::wait(nullptr);
  }
  void reset() override { a_.clear_ghosts(); }
  void run(cudaStream_t stream) override { a_.multiply(y_.data(), stream); }
  void download(Image<T>& out) override { y_.download(out.y); }
  std::vector<DeviceBytes> outputs() override { return {y_.bytes()}; }
  std::string note() const override { return a_.note(); }

 private:
  sparse::SharedProduct<T, Side, Matrix> a_;
  typename Side::template Buffer<T> y_;
};

}  // namespace dwarfbench::spmv
