// Three passes an iteration, as on the top rungs: spmv's product with p.q inside, and two fused loops.

#include "dwarfs/sparse/cg/on_cpu.hpp"
#include "dwarfs/sparse/spmv/multiply.hpp"

namespace dwarfbench::cg {
namespace {

template <class T> class Reference : public CpuVariant<Cg, T> {
 public:
  explicit Reference(const System<T>& system)
      : a_(system.a), stopping_(system.stopping), inverse_diagonal_(inverse_diagonal_of(system.a)) {}

  void run(const RightSide<T>& in, Solution<T>& out) override {
    Scalars scalars{};
    const CpuPasses<T> passes(
        {in.b.size(), in.b.data(), inverse_diagonal_.data(), out.x.data(), r_.data(), p_.data(), q_.data()},
        &scalars, stopping_);
    passes.start();
    do {
      scalars.pq = a_.multiply_and_dot(p_.data(), q_.data());
      passes.update();
      passes.advance();
    } while (!scalars.is_over(stopping_));
    scalars.report(out);
  }

 private:
  spmv::CpuMatrix<T> a_;
  Stopping stopping_;
  Array<T> inverse_diagonal_;
  Array<T> r_{inverse_diagonal_.size(), 0};
  Array<T> p_{r_.size(), 0};
  Array<T> q_{r_.size(), 0};
};

const auto registered = add_reference<Cg, Reference>({
    .name = "omp",
    .idea = "spmv's product and two loops, with the dot products inside",
    .techniques = {Technique::kernel_fusion, Technique::compress_data, Technique::vectorization},
    .beats_model = narrow_beats_model,
});

}  // namespace
}  // namespace dwarfbench::cg
