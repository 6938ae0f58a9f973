// A brick of cells and its surroundings in shared memory.
//
// A gather through L1 takes a cycle for every line that it touches, and 32-bit entries are most of the
// traffic from DRAM. Here a block first copies every position that its atoms can need, and gathers from that
// window. An entry then needs only 16 bits. With the loop so short, the search for images would be much of
// it, so only warps near a face of the box make it. In Nsight Compute, watch DRAM bytes and global load
// requests fall.

#include "common/gpu/async_copy.cuh"
#include "dwarfs/nbody/md/brick_lists.cuh"

namespace dwarfbench::md {
namespace {

template <class T>
__device__ void load_window(Atom<T>* window, const int* atom_of_slot, int slots, const Atom<T>* atoms) {
  constexpr int batch = 8;  // of indices, which are all on their way before the first is needed
  for (int first = threadIdx.x; first < slots; first += batch * blockDim.x) {
    int atom[batch];
    for (int k = 0; k < batch; ++k) atom[k] = atom_of_slot[min(first + k * blockDim.x, slots - 1)];
    for (int k = 0; k < batch; ++k) {
      const int slot = first + k * blockDim.x;
      const auto* from = reinterpret_cast<const uint4*>(atoms + atom[k]);
      for (int piece = 0; piece < sizeof(Atom<T>) / sizeof(uint4); ++piece) {
        if (slot < slots) copy_async(reinterpret_cast<uint4*>(window + slot) + piece, from + piece);
      }
    }
  }
  commit_copies();
  wait_for_copies<0>();
  __syncthreads();  // every thread's copies have arrived
}

// A warp's slices follow each other in memory, so it reads one stream of packets, always a round ahead.
template <class T>
__global__ void __launch_bounds__(512, 2)
    block_per_brick(System<T> system, BrickView view, const Atom<T>* atoms, Felt<T>* felt) {
  Atom<T>* window = dynamic_shared<Atom<T>>();
  const Brick brick = view.bricks[blockIdx.x];
  const int* atom_of_slot = view.atom_of_slot + brick.window.begin;
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned warps = blockDim.x / warp_size;
  const auto slices = static_cast<unsigned>(brick.slices.size());
  const int first = brick.slices.begin + slices * warp / warps;
  const int end = brick.slices.begin + slices * (warp + 1) / warps;

  const auto* stream = reinterpret_cast<const uint4*>(&view.lists.packet(view.lists.offsets[first]));
  uint4 next = __ldcs(stream);
  load_window(window, atom_of_slot, brick.window.size(), atoms);

  for (int slice = first; slice < end; ++slice) {
    const int rounds = view.lists.rounds_of(slice).size();
    const Slot slot = view.slot_of_lane[Index{slice} * warp_size + lane_id()];
    const int atom = atom_of_slot[slot];
    const Vec3<T> own = window[slot].position;
    Felt<T> sum{};
    const auto add_list = [&](auto separation) {
#pragma unroll 1
      for (int round = 0; round < rounds; ++round) {
        const unsigned pairs[] = {next.x, next.y, next.z, next.w};
        next = __ldcs(stream += warp_size);
#pragma unroll
        for (int k = 0; k < view.lists.round_size; ++k) {
          const Atom<T> other = window[k % 2 == 0 ? pairs[k / 2] & 0xffff : pairs[k / 2] >> 16];
          add_pair(sum, separation(other.position), system.cutoff);
        }
      }
    };
    if (__any_sync(all_lanes, slot >= padding_slots && is_near_a_face(own, system))) {
      add_list([&](Vec3<T> other) { return nearest_image(own, other, system.box); });
    } else {
      add_list([&](Vec3<T> other) { return own - other; });
    }
    if (slot >= padding_slots) felt[atom] = sum.scaled();
  }
}

const auto registered = add_rung<Md, BrickLists>({
    .name = "cuda-5-bricks",
    .idea = "a brick of cells and its surroundings in shared memory, named by 16-bit entries",
    .techniques = {Technique::dedicated_memories, Technique::spatial_blocking, Technique::compress_data,
                   Technique::prefetching},
    .kernels = {"block_per_brick"},
    .tunables = BrickLists<float>::tunables(),
});

}  // namespace

template <class T> void BrickLists<T>::allow_windows() {
  allow_shared_memory(block_per_brick<T>, current_gpu().shared_bytes_per_block);
}

template <class T> void BrickLists<T>::run(cudaStream_t stream) {
  block_per_brick<<<bricks_.size(), block_size_, window_bytes_, stream>>>(
      this->system, view(), this->atoms.data(), this->felt.data());
}

template class BrickLists<float>;
template class BrickLists<double>;

}  // namespace dwarfbench::md
