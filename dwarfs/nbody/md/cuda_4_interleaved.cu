// A warp's lists interleaved.
//
// With lists end to end, the lanes read entries that are a whole list apart, and each such load touches 32
// lines of L1. Here they lie side by side, as in a sliced ELL matrix, and one load brings four entries for
// every lane. In Nsight Compute, watch sectors per request fall. The gathers through L1 remain.

#include "dwarfs/nbody/md/slices.cuh"

namespace dwarfbench::md {
namespace {

template <class T> __global__ void measure_slices(Index n, CellLists<T> cells, Slices<int> lists) {
  const Index i = global_thread();
  if (i < n) lists.make_room(i / warp_size, count_neighbours(cells, i));
}

template <class T> __global__ void fill_slices(Index n, CellLists<T> cells, Slices<int> lists) {
  const Index i = global_thread();
  if (i >= n) return;
  const Range rounds = lists.rounds_of(i / warp_size);
  int k = 0;
  for_each_neighbour(cells, i, [&](int j) { lists.entry(rounds, k++) = j; });
  while (k < rounds.size() * lists.round_size) lists.entry(rounds, k++) = n;  // which is nowhere
}

template <class T>
__global__ void warp_per_slice(System<T> system, Slices<int> lists, const Atom<T>* atoms, Felt<T>* felt) {
  const Index i = global_thread();
  if (i >= system.n) return;
  const Atom<T> own = atoms[i];
  const Range rounds = lists.rounds_of(i / warp_size);
  Felt<T> sum{};
  for (Index round = rounds.begin; round < rounds.end; ++round) {
    const Packet<int> neighbours = lists.packet(round);
    for (int k = 0; k < neighbours.size; ++k) add_pair(sum, own, atoms[neighbours[k]], system);
  }
  felt[i] = sum.scaled();
}

template <class T> class Interleaved : public OnDevice<T> {
 public:
  explicit Interleaved(const System<T>& system) : OnDevice<T>(system, Order::by_cell) {}

  void run(cudaStream_t stream) override {
    warp_per_slice<<<this->blocks(), threads, 0, stream>>>(this->system, lists_.view(), this->atoms.data(),
                                                           this->felt.data());
  }

 private:
  void build_lists() override {
    const Index n = this->system.n;
    lists_.start(ceil_div(n, warp_size));
    measure_slices<<<this->blocks(), threads>>>(n, this->cells(), lists_.view());
    lists_.allocate();
    fill_slices<<<this->blocks(), threads>>>(n, this->cells(), lists_.view());
  }

  SliceBuffers<int> lists_;
};

const auto registered = add_rung<Md, Interleaved>({
    .name = "cuda-4-interleaved",
    .idea = "the lists of a warp's atoms interleaved, so that they load coalesced",
    .techniques = {Technique::coalesced_access, Technique::sparse_matrix_formats, Technique::vectorization},
    .kernels = {"warp_per_slice"},
});

}  // namespace
}  // namespace dwarfbench::md
