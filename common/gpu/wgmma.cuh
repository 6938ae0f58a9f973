// Tensor-core instructions for a warpgroup of four warps (wgmma). They read shared memory by themselves and
// run asynchronously, and only code built for sm_90a has them.
//
// Of the 64 rows of d, warp w has those from 16 w. With g = lane / 4 and t = lane % 4, d[4 j] to d[4 j + 3]
// are (g, 8 j + 2t), its right neighbour, and the same two in row g + 8.
#pragma once

#include <cstdint>

namespace dwarfbench {

inline constexpr int warpgroup_size = 128;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// Describes an unswizzled operand in shared memory, made of cores of 8 rows by 16 bytes.
__device__ inline std::uint64_t wgmma_descriptor(const void* shared, unsigned bytes_along_k,
                                                 unsigned bytes_along_n) {
  const auto field = [](unsigned bytes) -> std::uint64_t { return (bytes & 0x3ffff) >> 4; };
  return field(__cvta_generic_to_shared(shared)) | field(bytes_along_k) << 16 | field(bytes_along_n) << 32;
}

// Describes one in swizzled rows of 128 bytes, as the copy engine leaves them. Where the rows run along n,
// and are too short for it, the operand goes on `bytes_to_next_box` further.
__device__ inline std::uint64_t wgmma_swizzled(const void* shared, unsigned bytes_to_next_box = 16) {
  return wgmma_descriptor(shared, bytes_to_next_box, 8 * 128) | std::uint64_t{1} << 62;
}

// Makes ordinary stores to shared memory visible to the tensor cores. A barrier must follow.
__device__ inline void fence_shared_for_async() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void wgmma_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int Pending> __device__ void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from moving the use of registers across a fence or a wait, whose effect on them it
// cannot see.
template <int Count> __device__ void pin_registers(float (&d)[Count]) {
#pragma unroll
  for (float& value : d) asm volatile("" : "+f"(value)::"memory");
}

// A warpgroup gives up registers, or takes more, until each thread has this many.
template <int Count> __device__ void release_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}
template <int Count> __device__ void claim_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

// PTX wants every register of d named.
#define PLACES_32                                                                                        \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, " \
  "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define PLACES_64                                                                                        \
  PLACES_32                                                                                              \
  ", "                                                                                                   \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, " \
  "%52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define PLACES_128                                                                                       \
  PLACES_64                                                                                              \
  ", "                                                                                                   \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, " \
  "%84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, "   \
  "%103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, "     \
  "%119, %120, %121, %122, %123, %124, %125, %126, %127"
#define SUMS_4(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)
#define SUMS_64(i) SUMS_32(i), SUMS_32(i + 32)
#define WGMMA "wgmma.mma_async.sync.aligned."

// These two are d += A B, with A in registers and B in shared memory.
__device__ inline void wgmma_tf32_64x64x8(float (&d)[32], const unsigned (&a)[4], std::uint64_t b) {
  asm volatile(WGMMA "m64n64k8.f32.tf32.tf32 {" PLACES_32 "}, {%32, %33, %34, %35}, %36, 1, 1, 1;"
               : SUMS_32(0)
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

__device__ inline void wgmma_bf16_64x64x16(float (&d)[32], const unsigned (&a)[4], std::uint64_t b) {
  asm volatile(WGMMA "m64n64k16.f32.bf16.bf16 {" PLACES_32 "}, {%32, %33, %34, %35}, %36, 1, 1, 1, 0;"
               : SUMS_32(0)
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

// d = A B, or d += A B. B's rows in shared memory run along k. Of each warp's 16 rows of A, a lane holds
// (g, t), (g + 8, t), (g, t + 4) and (g + 8, t + 4). The last 13 bits of every value are ignored.
__device__ inline void wgmma_tf32_64x128x8(float (&d)[64], const float (&a)[4], std::uint64_t b, bool add) {
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %69, 0;\n" WGMMA "m64n128k8.f32.tf32.tf32 {" PLACES_64
               "}, {%64, %65, %66, %67}, %68, add, 1, 1; }"
               : SUMS_64(0)
               : "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])), "r"(__float_as_uint(a[2])),
                 "r"(__float_as_uint(a[3])), "l"(b), "r"(int{add}));
}

// d = A B, or d += A B, with both factors row-major in shared memory.
__device__ inline void wgmma_bf16_64x256x16(float (&d)[128], std::uint64_t a, std::uint64_t b, bool add) {
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %130, 0;\n" WGMMA "m64n256k16.f32.bf16.bf16 {" PLACES_128
               "}, %128, %129, add, 1, 1, 0, 1; }"
               : SUMS_64(0), SUMS_64(64)
               : "l"(a), "l"(b), "r"(int{add}));
}

#undef PLACES_32
#undef PLACES_64
#undef PLACES_128
#undef SUMS_4
#undef SUMS_16
#undef SUMS_32
#undef SUMS_64
#undef WGMMA

#endif

}  // namespace dwarfbench
