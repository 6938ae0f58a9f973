// The chip in bands of rows, one for each rank.
//
// A rank keeps a halo of its neighbours' rows, as deep as a pass has steps, so one exchange serves the whole
// pass. While the halo is on its way, the rank advances the rows that do not need it.
#pragma once

#include "dwarfs/grid/hotspot/stencil.hpp"

namespace dwarfbench::hotspot {

// Local has the depth() of a pass, the `margin` that its kernel needs, and advance(pass, stream).
template <class T, class Side, class Local> class Bands : public DistributedVariant<Hotspot, T, Side> {
 public:
  Bands(const Chip& chip, const Group& group) : chip_(chip), group_(group), link_(group) {}

  void upload(const Fields<T>& in) override {
    Side::copy(own_part(start_), in.temperature.view(), nullptr);
    Side::copy(own_part(power_), in.power.view(), nullptr);
    link_.exchange(halo_messages(view(power_), Local::depth()), nullptr);
  }

  void run(cudaStream_t stream) override {
    if (owned_.size() == 0) return;
    run_in_passes(chip_, Local::depth(), view(start_).read_only(), view(power_).read_only(), view(result_),
                  view(spare_), [&](const Pass<T>& pass) { advance(pass, stream); });
  }

  void download(FinalState<T>& out) override {
    Side::copy(out.temperature.view(), own_part(result_).read_only(), nullptr);
  }

  std::vector<DeviceBytes> outputs() override { return {result_.bytes(), spare_.bytes()}; }

 private:
  using Grid = typename Side::template Buffer<T>;

  void advance(Pass<T> pass, cudaStream_t stream) {
    const auto advance_rows = [&](Index begin, Index end) {
      pass.rows = local({begin, end});
      if (end > begin) Local::advance(pass, stream);
    };
    const Index top = owned_.begin == 0 ? 0 : std::min(owned_.begin + pass.steps, owned_.end);
    const Index bottom = owned_.end == chip_.rows ? chip_.rows : std::max(owned_.end - pass.steps, top);

    const DenseView<const T> from = pass.from;
    const Messages halos =
        halo_messages({const_cast<T*>(from.data), from.rows, from.cols, from.pitch}, pass.steps);
    link_.start(halos, stream);
    // A busy CPU has to look in on its messages now and then.
    const Index pause = Side::backend == Backend::cpu && !halos.sends.empty() ? (top + bottom) / 2 : bottom;
    advance_rows(top, pause);
    link_.keep_moving();
    advance_rows(pause, bottom);
    link_.finish(stream);
    advance_rows(owned_.begin, top);
    advance_rows(bottom, owned_.end);
  }

  // Where bands are thinner than the halo, it comes from several ranks.
  Messages halo_messages(DenseView<T> grid, Index depth) const {
    Messages messages;
    if (owned_.size() == 0) return messages;
    const auto first_cell = [&](Range rows) { return &grid(local(rows).begin, 0); };
    const auto cells = [&](Range rows) { return (rows.size() - 1) * grid.pitch + grid.cols; };
    const Range needed = widened(owned_, depth);
    const int last = group_.owner(needed.end - 1, chip_.rows);
    for (int peer = group_.owner(needed.begin, chip_.rows); peer <= last; ++peer) {
      if (peer == group_.rank()) continue;
      const Range theirs = group_.share(chip_.rows, peer);
      const Range out = overlap(owned_, widened(theirs, depth));
      const Range in = overlap(theirs, needed);
      messages.send(peer, first_cell(out), cells(out));
      messages.receive(peer, first_cell(in), cells(in));
    }
    return messages;
  }

  Range widened(Range rows, Index depth) const {
    return overlap({rows.begin - depth, rows.end + depth}, {0, chip_.rows});
  }
  Range local(Range rows) const { return {rows.begin - held_.begin, rows.end - held_.begin}; }

  // The kernel takes the held rows for a whole chip, and mirrors their edges. Where such an edge is not the
  // chip's, the error travels one row a step, and so stays in the halo.
  DenseView<T> view(const Grid& grid) const {
    return {grid.data() + Local::margin * (pitch_ + 1), held_.size(), chip_.cols, pitch_};
  }
  DenseView<T> own_part(const Grid& grid) const { return view(grid).part(local(owned_), {0, chip_.cols}); }

  const Chip& chip_;
  const Group& group_;
  typename Side::Link link_;
  Range owned_ = group_.share(chip_.rows);
  Range held_ = widened(owned_, Local::depth());
  Index pitch_ = round_up(chip_.cols, 16 / sizeof(T)) + 2 * Local::margin;  // rows start on 16 bytes
  Index size_ = (held_.size() + 2 * Local::margin) * pitch_;
  Grid start_{size_};
  Grid power_{size_};
  Grid result_{size_};
  Grid spare_{size_};
};

}  // namespace dwarfbench::hotspot
