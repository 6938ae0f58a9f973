// What the variants that hold their own vectors share: the GPU's, and the distributed ones.
#pragma once

#include "dwarfs/sparse/cg/iteration.hpp"

namespace dwarfbench::cg {

// Side is OnHost or OnGpu. The variant holds p, since the product may want it in a place of its own.
template <class T, class Side> class Solver : public ResidentVariant<Cg, T> {
 public:
  static constexpr Backend backend = Side::backend;

  explicit Solver(const System<T>& system)
      : stopping_(system.stopping),
        n_(system.a.owned.size()),
        inverse_diagonal_(inverse_diagonal_of(system.a)) {}

  void upload(const RightSide<T>& in) override { b_.upload(in.b); }
  void download(Solution<T>& out) override {
    x_.download(out.x);
    [[maybe_unused]] Scalars last{};  // CUDA 12.2 overlooks its use
    scalars_.download({&last, 1});
    last.report(out);
  }
  std::vector<DeviceBytes> outputs() override { return {x_.bytes(), scalars_.bytes()}; }

 protected:
  template <class Element> using Buffer = typename Side::template Buffer<Element>;

  Vectors<T> vectors(T* p) const {
    return {n_, b_.data(), inverse_diagonal_.data(), x_.data(), r_.data(), p, q_.data()};
  }

  Stopping stopping_;
  Index n_;
  Buffer<T> inverse_diagonal_;
  Buffer<T> b_{n_};
  Buffer<T> x_{n_};
  Buffer<T> r_{n_};
  Buffer<T> q_{n_};
  Buffer<Scalars> scalars_{Index{1}};
};

}  // namespace dwarfbench::cg
