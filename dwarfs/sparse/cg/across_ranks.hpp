// The solve across ranks. Each holds a block of the rows, and the same block of every vector.
//
// An iteration exchanges the ghosts of p beside the product (shared_product.hpp), and sums over the ranks
// twice: p.q, and then r.r and r.z together. Those sums cannot overlap with anything, and they limit strong
// scaling.
#pragma once

#include <cstddef>

#include "dwarfs/sparse/cg/solver.hpp"
#include "dwarfs/sparse/shared_product.hpp"

namespace dwarfbench::cg {

static_assert(offsetof(Scalars, bb) - offsetof(Scalars, rr) == 2 * sizeof(double),
              "rr, rz and bb are summed as one");

// Passes has start(), dot(), update() and advance(), which leave this rank's sums in the scalars.
template <class T, class Side, class Matrix, class Passes> class AcrossRanks : public Solver<T, Side> {
 public:
  AcrossRanks(const System<T>& system, const Group& group)
      : Solver<T, Side>(system), a_(system.a, group), link_(group) {}

  void reset() override { a_.clear_ghosts(); }

  void run(cudaStream_t stream) override {
    Scalars* scalars = this->scalars_.data();
    passes_.start(stream);
    link_.sum(&scalars->rr, 3, stream);
    for (bool is_over = false; !is_over;) {
      a_.multiply(this->q_.data(), stream);
      passes_.dot(stream);
      link_.sum(&scalars->pq, 1, stream);
      passes_.update(stream);
      link_.sum(&scalars->rr, 2, stream);

      Scalars on_host{};
      Side::copy(&on_host, scalars, 1, stream);
      Side::wait(stream);
      is_over = on_host.is_over(this->stopping_);
      passes_.advance(stream);
    }
  }

  std::string note() const override { return a_.note(); }

 private:
  sparse::SharedProduct<T, Side, Matrix> a_;
  typename Side::Link link_;
  Passes passes_{this->vectors(a_.own_x()), this->scalars_.data(), this->stopping_};
};

}  // namespace dwarfbench::cg
