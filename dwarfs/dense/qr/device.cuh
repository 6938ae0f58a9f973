// What all GPU variants share: the matrix, and tau beside it.
#pragma once

#include "dwarfs/dense/in_place.cuh"
#include "dwarfs/dense/qr/householder.hpp"

namespace dwarfbench::qr {

template <class T> class OnDevice : public dense::InPlace<Qr, T> {
  using Base = dense::InPlace<Qr, T>;

 public:
  using Base::Base;

  void download(Factorization<T>& out) override {
    Base::download(out);
    tau_.download(out.tau);
  }
  std::vector<DeviceBytes> outputs() override { return {Base::outputs().front(), tau_.bytes()}; }

 protected:
  T* tau() const { return tau_.data(); }

  // These columns, from the row `first` down.
  DenseView<T> below(Index first, Range cols) const {
    return block_of(this->columns(), {first, this->n()}, cols);
  }

 private:
  DeviceBuffer<T> tau_{this->n()};
};

// The kernels of rung 1, for a block that starts at its diagonal and is no wider than it is tall.
template <class T> void factor_by_columns(DenseView<T> block, T* tau, cudaStream_t stream);

}  // namespace dwarfbench::qr
