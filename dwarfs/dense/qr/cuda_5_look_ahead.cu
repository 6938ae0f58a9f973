// The next panel is factored during this one's update.
//
// Before, a leaf had a quarter of the card or less, and the rest stood idle. The next panel needs only its
// own columns reflected, so those go first, on an urgent stream, and its leaves follow them there while the
// other columns are updated. In Nsight Systems, watch the leaves slide under the products.

#include "dwarfs/dense/qr/by_leaves.cuh"

namespace dwarfbench::qr {
namespace {

template <class T> struct Ahead : ByLeaves<T> {
  using ByLeaves<T>::ByLeaves;

  void run(cudaStream_t stream) override {
    look_ahead(
        this->n(), this->width, stream,
        [&](Range panel, cudaStream_t on) { this->factor(panel, lane_for(panel, on)); },
        [&](Range panel, Range cols, cudaStream_t on) { this->update(panel, cols, lane_for(panel, on)); });
  }

  // The products keep off as many multiprocessors as a leaf has blocks, unless that is over a quarter of the
  // card. While the columns are long, the second product alone lasts as long as the panel.
  Lane<T> lane_for(Range panel, cudaStream_t stream) const {
    if (look_ahead.is_urgent(stream)) return {stream, std::span(urgent_room.data(), urgent_room.size())};
    const Index height = this->n() - panel.end;
    const Index blocks = std::max(this->leaf_blocks(height), Index{few_blocks});
    if (4 * blocks > current_gpu().multiprocessors) return {stream, this->room()};
    const auto spare = static_cast<int>(blocks);
    return {stream, this->room(), spare, height < 8192 ? spare : 0};
  }

  dense::LookAhead look_ahead;
  DeviceBuffer<T> urgent_room{this->room_size()};
};

const auto registered = add_rung<Qr, Ahead>({
    .name = "cuda-5-look-ahead",
    .idea = "the next panel on an urgent stream, beside the update",
    .techniques = {Technique::reduce_synchronization, Technique::load_balancing},
    .kernels = {"factor_leaf", "multiply_slice", "weigh_slices", "multiply_fed_slices", "form_triangle"},
    .tunables = {panel_width()},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::qr
