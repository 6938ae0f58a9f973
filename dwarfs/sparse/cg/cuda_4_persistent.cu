// The whole solve is one kernel.
//
// The host still launches three kernels an iteration, and cannot keep up where they are short. Here the
// blocks stay, and meet at a barrier across the grid. After it, every block adds up all the blocks' sums
// for itself, so the scalars never leave the registers. The product is inside the kernel, so only narrow
// slices will do. In Nsight Compute, see what is left of the gaps as warps stalled at a barrier.

#include <cooperative_groups.h>

#include "common/gpu/cooperative_launch.cuh"
#include "dwarfs/sparse/cg/device.cuh"
#include "dwarfs/sparse/cg/sums.cuh"
#include "dwarfs/sparse/spmv/narrow.cuh"

namespace dwarfbench::cg {
namespace {

constexpr int block_threads = 512;

// Left to itself the compiler takes 64 registers, which leaves room for only two blocks.
#if __CUDA_ARCH__ >= 800
constexpr int blocks_together = 3;
#else
constexpr int blocks_together = 2;
#endif

// The two kinds of sum take turns, so no block writes where a slower one still reads.
struct BlockSums {
  double* pq;
  Norms* norms;
};

// All blocks add in the same order, and so agree to the last bit on when to stop.
template <class Sum> __device__ Sum total_in_grid(Sum own, Sum* of_block) {
  own = total_in_block<block_threads>(own);
  if (threadIdx.x == 0) of_block[blockIdx.x] = own;
  cooperative_groups::this_grid().sync();
  return total_of_blocks<block_threads>(of_block);
}

// A thread keeps the same rows throughout, so of all the vectors only p passes between threads.
template <class T, class Offset>
__global__ void __launch_bounds__(block_threads, blocks_together)
    whole_solve(spmv::NarrowView<T, Offset> a, Vectors<T> v, BlockSums sums, Stopping stopping,
                Scalars* last) {
  Norms norms{};
  for (Index i = global_thread(); i < v.n; i += grid_threads()) norms = norms + v.start(i);
  Scalars s = first_scalars(total_in_grid(norms, sums.norms));

  for (bool is_over = false; !is_over;) {
    double pq = 0;
    for (Index i = global_thread(); i < v.n; i += grid_threads()) {
      const T image = a.row_times(i, v.p);
      pq += double{v.p[i]} * image;
      v.q[i] = image;
    }
    s.pq = total_in_grid(pq, sums.pq);

    const auto alpha = static_cast<T>(s.rz / s.pq);
    norms = {};
    for (Index i = global_thread(); i < v.n; i += grid_threads()) norms = norms + v.update(i, alpha);
    record_update(s, total_in_grid(norms, sums.norms));

    const auto beta = static_cast<T>(s.beta());
    is_over = s.is_over(stopping);
    for (Index i = global_thread(); i < v.n; i += grid_threads()) v.advance(i, alpha, beta, is_over);
    if (!is_over) cooperative_groups::this_grid().sync();  // p is whole
  }
  if (global_thread() == 0) *last = s;
}

template <class T> class Persistent : public OnDevice<T> {
 public:
  explicit Persistent(const System<T>& system) : OnDevice<T>(system), a_(system.a) {}

  void run(cudaStream_t stream) override {
    const BlockSums sums{pq_.data(), norms_.data()};
    a_.with_view([&]<class Offset>(spmv::NarrowView<T, Offset> a) {
      launch_cooperatively(whole_solve<T, Offset>, blocks_, block_threads, stream, a, this->vectors(), sums,
                           this->stopping_, this->scalars_.data());
    });
  }

 private:
  unsigned count_blocks() const {
    const int resident = a_.with_view([]<class Offset>(spmv::NarrowView<T, Offset>) {
      return resident_blocks(whole_solve<T, Offset>, block_threads);
    });
    return std::min<unsigned>(resident, blocks_for(this->n_, block_threads));
  }

  spmv::NarrowOnDevice<T> a_;
  unsigned blocks_ = count_blocks();
  DeviceBuffer<double> pq_{Index{blocks_}};
  DeviceBuffer<Norms> norms_{Index{blocks_}};
};

const auto registered = add_rung<Cg, Persistent>({
    .name = "cuda-4-persistent",
    .idea = "the whole solve in one kernel, with barriers across the grid",
    .techniques = {Technique::inter_block_synchronization, Technique::kernel_fusion},
    .kernels = {"whole_solve"},
    .beats_model = narrow_beats_model,
});

}  // namespace
}  // namespace dwarfbench::cg
