// What the fused rungs share: an inverse transform that begins along z, and evolves the modes that it loads.
#pragma once

#include "dwarfs/spectral/ft/planned.cuh"

namespace dwarfbench::ft {

inline constexpr int thread_points = 16;
using Layout = fft::PaddedLayout<thread_points>;
using Held = Point[thread_points];

template <class T> struct EvolvingTile : fft::Tile<T> {
  Box box;
  const double* tables;  // of the launch's first step
  int steps;
};

// A thread's part in a line of the tile, which is a column (y, x) of the box.
template <int Nz> class Column {
  static constexpr int threads = Nz / thread_points;

 public:
  __device__ explicit Column(const EvolvingTile<double>& tile)
      : tile_(tile),
        seat_(tile.reading_seat(threads)),
        column_(static_cast<int>(std::min(tile.number(seat_), tile.box.plane() - 1))) {}

  __device__ void load(Held& v) const {
#pragma unroll
    for (int i = 0; i < thread_points; ++i) v[i] = tile_.from[place(i)];
  }

  // Takes the modes to the launch's step `step`, and writes their transform to that step's array. The whole
  // block must call this.
  __device__ void evolve_transform_and_store(const Held& modes, int step, const Point* roots) const {
    const Box& box = tile_.box;
    const Decay decay = Decay::of_step(box, tile_.tables, step);
    const double of_column = decay.y[column_ / box.nx] * decay.x[column_ % box.nx];
    Held v;
#pragma unroll
    for (int i = 0; i < thread_points; ++i)
      v[i] = modes[i].conjugate().scaled(of_column * decay.z[seat_.t + i * threads]);

    fft::BlockFft<double, Nz, thread_points, Layout>{dynamic_shared<Point>(), tile_.pitch, roots}.run(
        v, seat_, seat_);
    if (!tile_.has_line(seat_)) return;
    Point* to = tile_.to + step * box.points();
#pragma unroll
    for (int i = 0; i < thread_points; ++i) to[place(i)] = v[i].conjugate();
  }

 private:
  __device__ Index place(int i) const {
    return seat_.t * tile_.pass.stride + column_ + i * threads * tile_.pass.stride;
  }

  const EvolvingTile<double>& tile_;
  fft::Seat seat_;
  int column_;
};

// Until plan() is called, or if nz has no kernel, this is rung 3.
class AlongZ : public Planned {
  static constexpr int longest = 1024;

 public:
  explicit AlongZ(const Box& box) : Planned(box, fft::plan_on_gpu<double>) {}

  std::string note() const override {
    if (!launches_.empty()) return "";
    return cat("ran as cuda-3-planes, since nz is not a power of two from ", thread_points, " to ", longest);
  }

 protected:
  // kernel_for(Nz) is the kernel, and lines_for(pass, needs) the lines of its tile. A launch takes `at_once`
  // steps.
  template <class KernelFor, class LinesFor>
  void plan(KernelFor kernel_for, LinesFor lines_for, int at_once) {
    if (!fft::is_power_of_two(box.nz) || box.nz < thread_points || box.nz > longest) return;
    at_once_ = at_once;
    if (at_once > 1) evolved = DeviceBuffer<double>(at_once * field.size());
    inverse = fft::plan_on_gpu<double>({{box.ny, box.nx}, box.nz, true});  // of the planes alone

    const fft::Pass pass{1, box.nz, 1, box.plane()};
    const fft::LineNeeds needs{box.nz / thread_points, static_cast<int>(Layout::slot(box.nz))};
    const fft::Table<double> roots = fft::upload_table(fft::nested_roots<double>(box.nz));
    for (int step = 0; step < box.steps; step += at_once) {
      const EvolvingTile<double> tile{fft::tile_of<double>(pass, true), box, decay(step).x,
                                      std::min(at_once, box.steps - step)};
      fft::with_length<thread_points, longest>(box.nz, [&](auto nz) {
        launches_.push_back(fft::tiled_step(kernel_for(nz), tile, needs, lines_for(pass, needs), roots));
      });
    }
  }

 private:
  void advance(int step, cudaStream_t stream) override {
    if (launches_.empty()) return Planned::advance(step, stream);
    if (step % at_once_ == 0)
      launches_[step / at_once_](as_complex(spectrum.data()), as_complex(evolved.data()), stream);
    inverse(evolved.data() + step % at_once_ * field.size(), field.data(), stream);
  }

  int at_once_ = 1;
  std::vector<fft::Step<double>> launches_;
};

}  // namespace dwarfbench::ft
