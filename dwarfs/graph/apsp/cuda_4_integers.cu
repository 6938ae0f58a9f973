// Whole weights as 32-bit integers, which Hopper adds and compares in one instruction.
//
// An update costs two instructions in f32 and four in f64. For integers, the DPX instructions have it whole;
// earlier cards take two. Other weights, and distances that turn out too long, go the way of rung 3. In
// Nsight Compute, see the instructions executed fall, and VIADDMNMX fill the ALU pipe.

#include "dwarfs/graph/apsp/in_registers.cuh"

namespace dwarfbench::apsp {
namespace {

template <class Length> struct Fused : Plain<Length> {};

template <> struct Fused<std::uint32_t> : Plain<std::uint32_t> {
  __device__ static Word relax(Word best, Word a, Word b) { return __viaddmin_u32(a, b, best); }
};

template <class T> using Rung = OnDevice<InRegisters<Fused>, T, std::uint32_t>;

const auto registered = add_rung<Apsp, Rung>({
    .name = "cuda-4-integers",
    .idea = "whole weights in 32 bits, with one instruction to add and compare",
    .techniques = {Technique::compress_data, Technique::fast_math_functions},
    .kernels = {"relax_in_registers", "close_in_registers"},
    .beats_model = narrow_lengths,
});

}  // namespace
}  // namespace dwarfbench::apsp
