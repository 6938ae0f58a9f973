// Two 16-bit lengths to a register, and two updates to an instruction.
//
// An update is already one instruction, so only fewer instructions can help. Distances in a graph of small
// diameter seldom need 32 bits. This rung tries 16, learns from the result whether they were enough
// (lengths.hpp), and otherwise starts again as rung 4. In Nsight Compute, see the instructions and the DRAM
// bytes halve.

#include "dwarfs/graph/apsp/in_registers.cuh"

namespace dwarfbench::apsp {
namespace {

template <class Length>
struct Paired : Plain<Length> {};  // the compiler finds rung 4's instruction by itself

template <> struct Paired<std::uint16_t> {
  using Word = std::uint32_t;
  __device__ static Word spread(std::uint16_t length) { return length * 0x10001U; }
  __device__ static Word relax(Word best, Word a, Word b) { return __viaddmin_u16x2(a, b, best); }
};

template <class T> using Rung = OnDevice<InRegisters<Paired>, T, std::uint16_t, std::uint32_t>;

const auto registered = add_rung<Apsp, Rung>({
    .name = "cuda-5-pairs",
    .idea = "two 16-bit lengths to a register, where the distances allow",
    .techniques = {Technique::compress_data, Technique::vectorization},
    .kernels = {"relax_in_registers", "close_in_registers"},
    .beats_model = narrow_lengths,
});

}  // namespace
}  // namespace dwarfbench::apsp
