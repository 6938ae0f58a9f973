// A panel's reflectors are applied together.
//
// Before, the whole matrix went through the card once for each column. Here the kernels of rung 1 work only
// within a panel. Its reflectors are then written as one, I - V T V', and reach the other columns through two
// of gemm's products (blocked.cuh). In Nsight Compute, watch the work move to the tensor pipe in f64, and
// DRAM bytes fall with the panel's width.

#include "dwarfs/dense/qr/blocked.cuh"

namespace dwarfbench::qr {
namespace {

template <class T> struct Rung : Blocked<T> {
  using Blocked<T>::Blocked;
};

const auto registered = add_rung<Qr, Rung>({
    .name = "cuda-2-blocked",
    .idea = "a panel's reflectors applied together, by two matrix products",
    .techniques = {Technique::spatial_blocking, Technique::precompute},
    .kernels = {"make_reflector", "apply_reflector", "write_out_vectors", "form_triangle"},
    .tunables = {panel_width()},
    .unit = ComputeUnit::tensor_in_f64,
});

}  // namespace
}  // namespace dwarfbench::qr
