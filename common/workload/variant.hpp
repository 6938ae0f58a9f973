// What a variant implements, and how it makes itself known. Every kernel file includes this, so it stays
// light.
//
// A workload W is a tag that names its types:
//
//   struct W {
//     static constexpr const char* name = "spmv";
//     using Precisions = Types<double, float>;  // the first is the default
//     template <class T> using Shape = ...;     // what setup sees: sizes, and a sparse matrix or graph
//     template <class T> using Operands = ...;  // what upload brings, perhaps more than once
//     template <class T> using Output = ...;
//   };
//
// A variant never times, checks or prints. Its constructor is its setup phase: it takes the shape, which
// outlives it, and a Tuning as well if it has tunables, or the Group if it is distributed. It throws Skip for
// an input that it cannot run.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/base/errors.hpp"
#include "common/workload/group.hpp"
#include "common/workload/technique.hpp"
#include "inputs/data/array.hpp"

using cudaStream_t = struct CUstream_st*;  // as in the CUDA runtime, which a CPU build lacks

namespace dwarfbench {

template <class... T> struct Types {};

template <class T> constexpr const char* precision_name = nullptr;
template <> inline constexpr const char* precision_name<float> = "f32";
template <> inline constexpr const char* precision_name<double> = "f64";
template <> inline constexpr const char* precision_name<std::int32_t> = "i32";
template <> inline constexpr const char* precision_name<std::int64_t> = "i64";

enum class Backend { cpu, cuda };
enum class Role { reference, rung, library, distributed };

class AnyVariant {
 public:
  AnyVariant() = default;
  AnyVariant(const AnyVariant&) = delete;
  AnyVariant& operator=(const AnyVariant&) = delete;
  virtual ~AnyVariant() = default;

  // Restores operands that a run overwrites in place. Called before every run, and never timed.
  virtual void reset() {}

  // A sentence for the record: the algorithm that a library chose, say.
  virtual std::string note() const { return {}; }
};

template <class W, class T> class CpuVariant : public AnyVariant {
 public:
  using Shape = typename W::template Shape<T>;
  using Operands = typename W::template Operands<T>;
  using Output = typename W::template Output<T>;
  static constexpr Backend backend = Backend::cpu;

  virtual void run(const Operands& in, Output& out) = 0;
};

using DeviceBytes = std::span<std::byte>;

// A variant that keeps the operands and the output in memory of its own.
template <class W, class T> class ResidentVariant : public AnyVariant {
 public:
  using Shape = typename W::template Shape<T>;
  using Operands = typename W::template Operands<T>;
  using Output = typename W::template Output<T>;

  virtual void upload(const Operands& in) = 0;
  virtual void run(cudaStream_t stream) = 0;
  virtual void download(Output& out) = 0;

  // The memory that download reads. The harness poisons it before every reset and run.
  virtual std::vector<DeviceBytes> outputs() = 0;
};

template <class W, class T> class GpuVariant : public ResidentVariant<W, T> {
 public:
  static constexpr Backend backend = Backend::cuda;
};

// One rank's part in a problem that a group shares. The shape, operands and output are this rank's parts.
// Side is OnHost or OnGpu, from common/mpi. Any phase may communicate.
template <class W, class T, class Side> class DistributedVariant : public ResidentVariant<W, T> {
 public:
  static constexpr Backend backend = Side::backend;
};

// The unit whose peak rate a variant is set against.
enum class ComputeUnit {
  fma,
  tensor,
  tensor_in_f64,  // as cuBLAS: tensor cores in f64 and bf16 where the card has them, and otherwise FMA
};

// A number that affects speed and never the result. The first value is the default.
struct Tunable {
  std::string name;
  std::vector<int> values;
};

struct Tuning {
  std::vector<std::pair<std::string, int>> chosen;

  int operator[](std::string_view name) const;
};

struct VariantInfo {
  std::string name;  // the file's name, with hyphens
  std::string idea;
  std::vector<Technique> techniques;
  std::vector<std::string> kernels;  // as a profiler lists them
  std::vector<Tunable> tunables;
  ComputeUnit unit = ComputeUnit::fma;
  int architecture = 0;                 // the least compute capability, as in 90
  std::string beats_model;              // why it may pass 100% of the limit
  bool own_threads = false;             // a CPU library with a thread pool beside OpenMP's
  std::string (*version)() = nullptr;   // of a library
  std::string (*handicap)() = nullptr;  // why a CPU library cannot do its best here, or ""
};

struct VariantEntry {
  using Factory = std::unique_ptr<AnyVariant> (*)(const void* shape, const Tuning& tuning,
                                                  const Group& group);

  std::string workload;
  Backend backend;
  Role role;
  VariantInfo info;
  std::string source;
  std::vector<std::pair<std::string, Factory>> factories;  // by precision
  std::string left_out;                                    // why this build lacks it, if it does
};

bool register_variant(VariantEntry entry);

namespace detail {

template <class V>
std::unique_ptr<AnyVariant> set_up(const void* shape, const Tuning& tuning, const Group& group) {
  using Shape = typename V::Shape;
  if constexpr (std::is_constructible_v<V, const Shape&, const Group&>) {
    return std::make_unique<V>(*static_cast<const Shape*>(shape), group);
  } else if constexpr (std::is_constructible_v<V, const Shape&, const Tuning&>) {
    return std::make_unique<V>(*static_cast<const Shape*>(shape), tuning);
  } else {
    return std::make_unique<V>(*static_cast<const Shape*>(shape));
  }
}

// These are static because GCC 12 gives them one symbol for two templates of one name, even in anonymous
// namespaces. The linker would then keep one, and two files would register the same variant.
template <class W, template <class> class V, class... T>
static bool add_variant(Role role, VariantInfo info, const char* source, Types<T...> /*precisions*/) {
  if constexpr (sizeof...(T) == 0) {
    return add_variant<W, V>(role, std::move(info), source, typename W::Precisions{});
  } else {
    static_assert((std::is_base_of_v<CpuVariant<W, T>, V<T>> && ...) ||
                  (std::is_base_of_v<ResidentVariant<W, T>, V<T>> && ...));
    constexpr bool on_gpu = ((V<T>::backend == Backend::cuda) && ...);
    return register_variant({W::name,
                             on_gpu ? Backend::cuda : Backend::cpu,
                             role,
                             std::move(info),
                             source,
                             {{precision_name<T>, &set_up<V<T>>}...}});
  }
}

}  // namespace detail

// Each of these registers V<T> for all the workload's precisions, or for those that follow V.

template <class W, template <class> class V, class... T>
static bool add_reference(VariantInfo info, const char* source = __builtin_FILE()) {
  return detail::add_variant<W, V>(Role::reference, std::move(info), source, Types<T...>{});
}

template <class W, template <class> class V, class... T>
static bool add_rung(VariantInfo info, const char* source = __builtin_FILE()) {
  return detail::add_variant<W, V>(Role::rung, std::move(info), source, Types<T...>{});
}

template <class W, template <class> class V, class... T>
static bool add_library(VariantInfo info, const char* source = __builtin_FILE()) {
  return detail::add_variant<W, V>(Role::library, std::move(info), source, Types<T...>{});
}

template <class W, template <class> class V, class... T>
static bool add_distributed(VariantInfo info, const char* source = __builtin_FILE()) {
  return detail::add_variant<W, V>(Role::distributed, std::move(info), source, Types<T...>{});
}

}  // namespace dwarfbench
