// Neighbour lists that lie end to end, as the rows of a CSR matrix do, and a thread for each.
#pragma once

#include "dwarfs/nbody/md/device.cuh"

namespace dwarfbench::md {

template <class T> __global__ void measure_rows(Index n, CellLists<T> cells, Index* lengths) {
  const Index i = global_thread();
  if (i <= n) lengths[i] = i < n ? count_neighbours(cells, i) : 0;
}

template <class T> __global__ void fill_rows(Index n, CellLists<T> cells, const Index* offsets, int* lists) {
  const Index i = global_thread();
  if (i >= n) return;
  int* next = lists + offsets[i];
  for_each_neighbour(cells, i, [&](int j) { *next++ = j; });
}

template <class T>
__global__ void thread_per_list(System<T> system, const Index* offsets, const int* lists,
                                const Atom<T>* atoms, Felt<T>* felt) {
  const Index i = global_thread();
  if (i >= system.n) return;
  const Atom<T> own = atoms[i];
  Felt<T> sum{};
  for (Index k = offsets[i]; k < offsets[i + 1]; ++k) add_pair(sum, own, atoms[lists[k]], system);
  felt[i] = sum.scaled();
}

template <class T> class RowLists : public OnDevice<T> {
 public:
  using OnDevice<T>::OnDevice;

  void run(cudaStream_t stream) override {
    thread_per_list<<<this->blocks(), threads, 0, stream>>>(this->system, offsets_.data(), lists_.data(),
                                                            this->atoms.data(), this->felt.data());
  }

 private:
  void build_lists() override {
    const Index n = this->system.n;
    measure_rows<<<blocks_for(n + 1, threads), threads>>>(n, this->cells(), offsets_.data());
    lists_ = DeviceBuffer<int>(counts_to_offsets(offsets_));
    fill_rows<<<this->blocks(), threads>>>(n, this->cells(), offsets_.data(), lists_.data());
  }

  DeviceBuffer<Index> offsets_{this->system.n + 1};
  DeviceBuffer<int> lists_;
};

}  // namespace dwarfbench::md
