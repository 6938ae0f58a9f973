// Cell lists: one thread per atom, searching the 27 cells around it.
//
// Cells make the work linear in n, and bring what makes short-range forces hard on a GPU: every atom is
// reached through an index, and the lanes of a warp work in different places on cells of different sizes.
// Nine candidates in ten are then out of range. In Nsight Compute, see close to 32 sectors for each load
// request.

#include <cub/device/device_scan.cuh>

#include "dwarfs/nbody/md/device.cuh"

namespace dwarfbench::md {
namespace {

template <class T>
__global__ void search_cells(System<T> system, CellLists<T> cells, const Atom<T>* atoms, Felt<T>* felt) {
  const Index i = global_thread();
  if (i >= system.n) return;
  const Atom<T> own = atoms[i];
  Felt<T> sum{};
  for_each_candidate(cells, i, [&](int j) { add_pair(sum, own, atoms[j], system); });
  felt[i] = sum.scaled();
}

template <class T> struct Cells : OnDevice<T> {
  explicit Cells(const System<T>& system) : OnDevice<T>(system, Order::given) {}
  void run(cudaStream_t stream) override {
    search_cells<<<this->blocks(), threads, 0, stream>>>(this->system, this->cells(), this->atoms.data(),
                                                         this->felt.data());
  }
};

const auto registered = add_rung<Md, Cells>({
    .name = "cuda-1-cells",
    .idea = "one thread per atom, searching the 27 cells around it",
    .kernels = {"search_cells"},
});

// The cells are filled by a counting sort, which has no cap on a cell's atoms.

struct Arrival {
  Index cell;
  Index place;
};

template <class T>
__global__ void count_atoms(Index n, CellGrid grid, const Vec3<T>* listed, Index* counts, Arrival* arrivals) {
  const Index i = global_thread();
  if (i >= n) return;
  const Index cell = grid.index(grid.cell_of(listed[i]));
  arrivals[i] = {cell,
                 static_cast<Index>(atomicAdd(reinterpret_cast<unsigned long long*>(counts + cell), 1))};
}

__global__ void place_atoms(Index n, const Arrival* arrivals, const Index* offsets, int* as_arrived) {
  const Index i = global_thread();
  if (i < n) as_arrived[offsets[arrivals[i].cell] + arrivals[i].place] = i;
}

// Atomics arrive in any order. Ranking a cell's atoms by index makes every run round alike.
__global__ void rank_atoms(Index n, const Arrival* arrivals, const Index* offsets, const int* as_arrived,
                           int* members) {
  const Index i = global_thread();
  if (i >= n) return;
  const Range cell{offsets[arrivals[i].cell], offsets[arrivals[i].cell + 1]};
  Index place = cell.begin;
  for (Index k = cell.begin; k < cell.end; ++k) place += as_arrived[k] < i;
  members[place] = i;
}

}  // namespace

Index counts_to_offsets(DeviceBuffer<Index>& counts) {
  if (counts.size() > 0x7fffffff) throw Skip("CUB may count with an int, and there are more cells than that");
  const int size = static_cast<int>(counts.size());
  std::size_t bytes = 0;
  CUDA_CHECK(cub::DeviceScan::ExclusiveSum(nullptr, bytes, counts.data(), counts.data(), size));
  const DeviceBuffer<std::byte> scratch(static_cast<Index>(bytes));
  CUDA_CHECK(cub::DeviceScan::ExclusiveSum(scratch.data(), bytes, counts.data(), counts.data(), size));
  Index total = 0;
  CUDA_CHECK(cudaMemcpy(&total, counts.data() + size - 1, sizeof total, cudaMemcpyDeviceToHost));
  return total;
}

template <class T>
void fill_cells(const CellGrid& grid, const DeviceBuffer<Vec3<T>>& listed, DeviceBuffer<Index>& offsets,
                DeviceBuffer<int>& members) {
  const Index n = listed.size();
  const unsigned blocks = blocks_for(n, threads);
  const DeviceBuffer<Arrival> arrivals(n);
  const DeviceBuffer<int> as_arrived(n);
  offsets.zero(nullptr);
  count_atoms<<<blocks, threads>>>(n, grid, listed.data(), offsets.data(), arrivals.data());
  counts_to_offsets(offsets);
  place_atoms<<<blocks, threads>>>(n, arrivals.data(), offsets.data(), as_arrived.data());
  rank_atoms<<<blocks, threads>>>(n, arrivals.data(), offsets.data(), as_arrived.data(), members.data());
}

template void fill_cells(const CellGrid&, const DeviceBuffer<Vec3<float>>&, DeviceBuffer<Index>&,
                         DeviceBuffer<int>&);
template void fill_cells(const CellGrid&, const DeviceBuffer<Vec3<double>>&, DeviceBuffer<Index>&,
                         DeviceBuffer<int>&);

}  // namespace dwarfbench::md
