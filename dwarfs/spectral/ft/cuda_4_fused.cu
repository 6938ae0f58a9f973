// The evolution is fused into the transform.
//
// The evolution crosses memory for two multiplications a point. Here the inverse transform begins along z,
// and scales each point on its way from the spectrum into the registers. A thread's points share x and y, so
// it needs one more factor for each, from a table that stays in L1. The planes follow as in rung 3. In Nsight
// Compute, see one launch fewer, and a step's DRAM traffic fall from 96 bytes a point towards 64.

#include "dwarfs/spectral/ft/planned.cuh"

namespace dwarfbench::ft {
namespace {

constexpr int points = 16;  // of a thread
constexpr int longest = 1024;
using Layout = fft::PaddedLayout<points>;

template <class T> struct EvolvingTile : fft::Tile<T> {
  Decay decay;
  int nx;
};

// A line of the tile is a column (y, x) of the box.
template <int Nz>
__global__ void __launch_bounds__(fft::most_threads<double>(points))
    evolve_and_transform(EvolvingTile<double> tile, const Point* roots) {
  constexpr int threads = Nz / points;
  const fft::Seat seat = tile.reading_seat(threads);
  const Index plane = tile.pass.stride;
  const auto column = static_cast<int>(std::min(tile.number(seat), plane - 1));
  const Index first = seat.t * plane + column;

  Point v[points];
#pragma unroll
  for (int i = 0; i < points; ++i) v[i] = tile.from[first + i * threads * plane];
  const double of_column = tile.decay.y[column / tile.nx] * tile.decay.x[column % tile.nx];
#pragma unroll
  for (int i = 0; i < points; ++i)
    v[i] = v[i].conjugate().scaled(of_column * tile.decay.z[seat.t + i * threads]);

  fft::BlockFft<double, Nz, points, Layout>{dynamic_shared<Point>(), tile.pitch, roots}.run(v, seat, seat);
  if (!tile.has_line(seat)) return;
#pragma unroll
  for (int i = 0; i < points; ++i) tile.to[first + i * threads * plane] = v[i].conjugate();
}

template <class T> class Fused : public Planned {
 public:
  explicit Fused(const Box& box) : Planned(box, fft::plan_on_gpu<T>) {
    if (!fft::is_power_of_two(box.nz) || box.nz < points || box.nz > longest) return;
    inverse = fft::plan_on_gpu<T>({{box.ny, box.nx}, box.nz, true});
    fft::with_length<points, longest>(box.nz, [&](auto nz) { plan_along_z<decltype(nz)::value>(); });
  }

  std::string note() const override {
    if (!along_z_.empty()) return "";
    return cat("ran as cuda-3-planes, since nz is not a power of two from ", points, " to ", longest);
  }

 private:
  template <int Nz> void plan_along_z() {
    const fft::Pass pass{1, Nz, 1, box.plane()};
    const fft::LineNeeds needs{Nz / points, Layout::slot(Nz)};
    const fft::Table<T> roots = fft::upload_table(fft::nested_roots<T>(Nz));
    for (int step = 0; step < box.steps; ++step) {
      const EvolvingTile<T> tile{fft::tile_of<T>(pass, true), decay(step), box.nx};
      along_z_.push_back(
          fft::tiled_step(evolve_and_transform<Nz>, tile, needs, fft::lines_per_tile<T>(pass, needs), roots));
    }
  }

  void advance(int step, cudaStream_t stream) override {
    if (along_z_.empty()) return Planned::advance(step, stream);
    along_z_[step](as_complex(spectrum.data()), as_complex(evolved.data()), stream);
    inverse(evolved.data(), field.data(), stream);  // of the planes alone
  }

  std::vector<fft::Step<T>> along_z_;  // for each step
};

const auto registered = add_rung<Ft, Fused>({
    .name = "cuda-4-fused",
    .idea = "the evolution is fused into the pass along z",
    .techniques = {Technique::kernel_fusion},
    .kernels = {"evolve_and_transform", "pipelined_passes", "power_of_two_pass", "add_up_checksum"},
});

}  // namespace
}  // namespace dwarfbench::ft
