// The steps of a blocked LU, all but the factoring of a panel.
#pragma once

#include "dwarfs/dense/lu/device.cuh"
#include "dwarfs/dense/lu/exchanges.cuh"
#include "dwarfs/dense/lu/update.hpp"
#include "dwarfs/dense/schedules.cuh"
#include "dwarfs/dense/substitution.cuh"

namespace dwarfbench::lu {

template <class T>
__global__ void __launch_bounds__(dense::substitution_threads)
    solve_for_u(DenseView<const T> triangle, DenseView<T> sides) {
  dense::substitute<true>(
      triangle, sides.rows, [&](Index col, int row) { return sides(col, row); },
      [&](Index col, int row, T value) { sides(col, row) = value; });
}

template <class T>
void eliminate_on_gpu(DenseView<T> a, Range factored, Range cols, cudaStream_t stream,
                      int spare = dense::none_but_yield) {
  eliminate(
      a, factored, cols, dense::triangle_side,
      [&](DenseView<const T> triangle, DenseView<T> sides) {
        solve_for_u<<<blocks_for(sides.rows, dense::sides_per_block), dense::substitution_threads, 0,
                      stream>>>(triangle, sides);
      },
      [&](const gemm::Multiplication<T>& product) { dense::multiply_best(product, stream, spare); });
}

template <class T> class Blocked : public OnDevice<T> {
 public:
  Blocked(const Order& order, const Tuning& tuning) : OnDevice<T>(order), width_(tuning["width"]) {}

 protected:
  // Factors the panel, and exchanges rows in its own columns alone.
  virtual void factor_panel(Range panel, cudaStream_t stream) = 0;

  // How many multiprocessors the update of `cols` should leave to others.
  virtual int spare_beside(Range /*cols*/) const { return dense::none_but_yield; }

  // `schedule` is one of those in schedules.cuh. A panel's exchanges reach the columns on its left with its
  // last update, when no other reads them any more.
  template <class Schedule> void factor_all(const Schedule& schedule, cudaStream_t stream) {
    const DenseView<T> a = this->columns();
    const Index n = this->n();
    const auto factor = [&](Range panel, cudaStream_t on) {
      factor_panel(panel, on);
      exchanges_.trace(this->pivots(), panel, on);
      if (panel.end == n) exchanges_.apply(a, panel, {0, panel.begin}, on);
    };
    const auto update = [&](Range panel, Range cols, cudaStream_t on) {
      exchanges_.apply(a, panel, cols, on);
      eliminate_on_gpu(a, panel, cols, on,
                       cols.begin == panel.end ? dense::none_but_yield : spare_beside(cols));
      if (cols.end == n) exchanges_.apply(a, panel, {0, panel.begin}, on);
    };
    schedule(n, width_, stream, factor, update);
  }

  Index width() const { return width_; }

 private:
  Index width_;
  Exchanges exchanges_{this->n()};
};

}  // namespace dwarfbench::lu
