// Three kernels an iteration.
//
// Separate kernels read or write a whole vector 17 times an iteration, besides the product. Here each dot
// product is summed by the kernel that makes its terms, z is computed again and never stored, and x moves
// while p is at hand. That leaves 10 times. In Nsight Compute, watch the bytes of an iteration fall.

#include "dwarfs/sparse/cg/device.cuh"
#include "dwarfs/sparse/cg/fused.cuh"
#include "dwarfs/sparse/cg/product.cuh"

namespace dwarfbench::cg {
namespace {

template <class T> class Fused : public OnDevice<T> {
 public:
  Fused(const System<T>& system, const Tuning& tuning)
      : OnDevice<T>(system), multiply_(system.a, tuning["waves"]) {}

  void run(cudaStream_t stream) override {
    passes_.start(stream);
    do {
      multiply_(this->vectors(), this->scalars_.data(), stream);
      passes_.update(stream, end_.sender());
      end_.expect(stream);
      passes_.advance(stream);
    } while (!end_.is_over());
  }

  std::string note() const override { return multiply_.note(); }

 private:
  ProductWithDot<T> multiply_;
  FusedPasses<T, EndSignal::Sender> passes_{this->vectors(), this->scalars_.data(), this->stopping_};
  EndSignal end_;
};

const auto registered = add_rung<Cg, Fused>({
    .name = "cuda-3-fused",
    .idea = "three kernels an iteration, with the dot products inside",
    .techniques = {Technique::kernel_fusion, Technique::recompute},
    .kernels = {"start_solve", "product_and_dot", "update_residual", "advance_solution"},
    .tunables = {{"waves", {4, 1, 16}}},
    .beats_model = narrow_beats_model,
});

}  // namespace
}  // namespace dwarfbench::cg
