// The lists of a warp's 32 atoms, interleaved. A round holds 16 bytes of each, and a slice has as many rounds
// as its longest list needs.
#pragma once

#include "common/gpu/packet.cuh"
#include "dwarfs/nbody/md/device.cuh"

namespace dwarfbench::md {

template <class Entry> struct Slices {
  static constexpr int round_size = Packet<Entry>::size;

  Index* offsets;  // in rounds
  Packet<Entry>* packets;

  __device__ Range rounds_of(Index slice) const { return {offsets[slice], offsets[slice + 1]}; }
  __device__ Packet<Entry>& packet(Index round) const { return packets[round * warp_size + lane_id()]; }

  // The k-th of this lane's list.
  __device__ Entry& entry(Range rounds, int k) const {
    return packet(rounds.begin + k / round_size)[k % round_size];
  }

  // While `offsets` still holds counts, which start at zero.
  __device__ void make_room(Index slice, int entries) const {
    atomicMax(reinterpret_cast<long long*>(offsets + slice), ceil_div(entries, round_size));
  }
};

template <class Entry> struct SliceBuffers {
  DeviceBuffer<Index> offsets;
  DeviceBuffer<Packet<Entry>> packets;

  Slices<Entry> view() const { return {offsets.data(), packets.data()}; }

  void start(Index slices) {
    packets = {};
    offsets = DeviceBuffer<Index>(slices + 1);
    offsets.zero(nullptr);
  }

  // With a spare round, so that a kernel may read one ahead.
  void allocate() {
    packets = DeviceBuffer<Packet<Entry>>((counts_to_offsets(offsets) + 1) * warp_size);
    packets.zero(nullptr);
  }
};

}  // namespace dwarfbench::md
