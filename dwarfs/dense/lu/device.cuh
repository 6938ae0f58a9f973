// What all GPU variants share: the matrix and the pivots.
#pragma once

#include "dwarfs/dense/in_place.cuh"
#include "dwarfs/dense/lu/lu.hpp"

namespace dwarfbench::lu {

template <class T> class OnDevice : public dense::InPlace<Lu, T> {
  using Base = dense::InPlace<Lu, T>;

 public:
  using Base::Base;

  void download(Factorization<T>& out) override {
    Base::download(out);
    pivots_.download(out.pivots);
  }
  std::vector<DeviceBytes> outputs() override { return {Base::outputs().front(), pivots_.bytes()}; }

 protected:
  Index* pivots() const { return pivots_.data(); }

 private:
  DeviceBuffer<Index> pivots_{this->n()};
};

}  // namespace dwarfbench::lu
