// The same kernels, with their parameters open to tuning.
//
// The block size, the unrolling and the width of a slice were fixed. They trade against each other: more
// unrolling takes more registers, and narrower slices make more blocks but more sums to add. Here each is a
// tunable, and the width follows from the size of the card. In Nsight Compute, watch the achieved occupancy.

#include "dwarfs/dense/pnorm/device_finish.cuh"
#include "dwarfs/dense/pnorm/tiles.cuh"

namespace dwarfbench::pnorm {
namespace {

template <class T> class Tuned : public AddsSlicesOnDevice<T> {
 public:
  Tuned(const Spec& spec, const Tuning& tuning)
      : AddsSlicesOnDevice<T>(spec, slice_width_for(spec, tuning["threads"], tuning["blocks_per_sm"])),
        launch_(tuning["unroll"] == 8 ? with_threads<8>(tuning["threads"])
                                      : with_threads<32>(tuning["threads"])) {}

 private:
  using Launch = void (*)(const SystemView<T>&, Slices<T>, cudaStream_t);

  template <int Unroll> static Launch with_threads(int threads) {
    if (threads == 32) return Tiled<32, 1, Unroll>::template launch<T>;
    if (threads == 64) return Tiled<64, 1, Unroll>::template launch<T>;
    return Tiled<128, 1, Unroll>::template launch<T>;
  }

  void multiply(const SystemView<T>& system, Slices<T> slices, cudaStream_t stream) override {
    launch_(system, slices, stream);
  }

  Launch launch_;
};

const auto registered = add_rung<Pnorm, Tuned>({
    .name = "cuda-9-tuned",
    .idea = "block size, unrolling and slice width as tunables",
    .techniques = {Technique::auto_tuning, Technique::resize_thread_blocks,
                   Technique::varying_work_per_thread},
    .kernels = {"tiled_slices", "sparse_block_sums", "add_block_sums", "add_row_slices", "add_both_parts"},
    .tunables = {{"threads", {tuned_rows, 64, 128}},
                 {"unroll", {tuned_unroll, 8}},
                 {"blocks_per_sm", {tuned_blocks_per_sm, 4, 16, 64}}},
});

}  // namespace
}  // namespace dwarfbench::pnorm
