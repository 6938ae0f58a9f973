// The steps of a blocked Cholesky, all but the factoring of a panel.
#pragma once

#include "dwarfs/dense/cholesky/device.cuh"
#include "dwarfs/dense/cholesky/panel.hpp"
#include "dwarfs/dense/schedules.cuh"

namespace dwarfbench::cholesky {

template <class T> class Blocked : public OnDevice<T> {
 public:
  Blocked(const Order& order, const Tuning& tuning) : OnDevice<T>(order), width_(tuning["width"]) {}

 protected:
  // Factors the panel, and fills its copy by rows.
  virtual void factor_panel(const Panel<T>& panel, cudaStream_t stream) = 0;

  // `schedule` is one of those in schedules.cuh.
  template <class Schedule> void factor_all(const Schedule& schedule, cudaStream_t stream) {
    const auto panel_of = [&](Range cols) {
      return Panel<T>{this->columns(), cols, copies_[cols.begin / width_ % 2].view()};
    };
    this->failed_pivot_.zero(stream);
    schedule(
        this->n(), width_, stream, [&](Range cols, cudaStream_t on) { factor_panel(panel_of(cols), on); },
        [&](Range cols, Range right, cudaStream_t on) {
          dense::multiply_best(panel_of(cols).update(cols, right), on);
        });
  }

 private:
  Index width_;
  DeviceDense<T> copies_[2] = {{this->n(), std::min(width_, this->n())},
                               {this->n(), std::min(width_, this->n())}};
};

}  // namespace dwarfbench::cholesky
