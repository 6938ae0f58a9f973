// What the rungs share: the atoms, the lattice and their copies. A rung supplies the sum.
#pragma once

#include "common/gpu/buffer.cuh"
#include "common/gpu/launch.cuh"
#include "dwarfs/nbody/coulomb/coulomb.hpp"

namespace dwarfbench::coulomb {

// `total` plus the terms of `count` atoms, added up by tiles.
template <class T, class Term> __device__ T add_terms(T total, const Atom<T>* atoms, Index count, Term term) {
  for (Index first = 0; first < count; first += tile_size) {
    const int in_tile = min(count - first, Index{tile_size});
    T sum = 0;
#pragma unroll 8
    for (int j = 0; j < in_tile; ++j) sum += term(atoms[first + j]);
    total += sum;
  }
  return total;
}

template <class T> class OnDevice : public GpuVariant<Coulomb, T> {
 public:
  explicit OnDevice(const Extent& extent) : extent_(extent) {}

  void upload(const Molecule<T>& in) override {
    atoms_.upload(in.atoms);
    ticks_.upload(in.ticks);
  }
  void run(cudaStream_t stream) override {
    sum({extent_, atoms_.data(), ticks_.data()}, potential_.data(), stream);
  }
  void download(PotentialMap<T>& out) override { potential_.download(out.potential); }
  std::vector<DeviceBytes> outputs() override { return {potential_.bytes()}; }

 private:
  virtual void sum(const Summation<T>& all, T* potential, cudaStream_t stream) = 0;

  const Extent& extent_;
  DeviceBuffer<Atom<T>> atoms_{extent_.atoms};
  DeviceBuffer<Vec3<T>> ticks_{extent_.n};
  DeviceBuffer<T> potential_{extent_.points()};
};

}  // namespace dwarfbench::coulomb
