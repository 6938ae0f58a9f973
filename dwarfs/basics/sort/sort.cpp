#include "dwarfs/basics/sort/sort.hpp"

#include "common/base/digest.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/basics/sequence_input.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::sort {
namespace {

Sequence<Key> make_keys(Request& request) {
  const std::string kind = request.files.empty() ? request.params.text("keys") : "";
  const Index n = sequence_length(request);
  const RandomStream random{request.seed, 0};
  const bool few = kind == "few";
  const bool descending = kind == "descending";
  return make_sequence<Key>(request, [=](Index i) {
    if (descending) return static_cast<Key>(n / 2 - i);
    return static_cast<Key>(few ? random.bits(random.bits(i) % 16, 1) : random.bits(i));
  });
}

template <class T> struct Problem {
  Sequence<T> operands;
  Lengths shape{operands.values.size(), operands.values.size()};

  // The keys, the output and the reference's spare buffer.
  static double bytes_needed(const Request& request) {
    return 3 * static_cast<double>(sequence_length(request)) * sizeof(T);
  }

  explicit Problem(Request& request) : operands(make_keys(request)) {}

  Sequence<T> make_output() const { return {Array<T>(shape.out)}; }

  Work work() const {
    const auto n = static_cast<double>(shape.in);
    return {.bytes = 2 * passes * n * sizeof(T), .items = n};
  }

  Dataset to_dataset() const { return sequence_dataset(operands); }

  Values summarize(const Sequence<T>& /*in*/, const Sequence<T>& out) const {
    return {{"min", Index{out.values[0]}},
            {"median", Index{out.values[shape.out / 2]}},
            {"max", Index{out.values[shape.out - 1]}}};
  }
};

// The same for any order of the same keys. Mixing is a bijection, so it changes whenever one key does.
std::uint64_t fingerprint(const Array<Key>& keys) {
  std::uint64_t sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum) if (keys.size() > 4096)
  for (Index i = 0; i < keys.size(); ++i) sum += mix_bits((Index{1} << 40) + keys[i]);
  return sum;
}

template <class T> class Check {
 public:
  Check(const Lengths& /*lengths*/, const Sequence<T>& in, const Group& /*group*/)
      : expected_(fingerprint(in.values)) {}

  Verdict operator()(const Sequence<T>& out) const {
    const Array<T>& keys = out.values;
    Index first = keys.size();
#pragma omp parallel for schedule(static) reduction(min : first) if (keys.size() > 4096)
    for (Index i = 1; i < keys.size(); ++i) {
      if (keys[i] < keys[i - 1]) first = std::min(first, i);
    }
    if (first < keys.size())
      return {1, 0, cat("values[", first, "] is ", keys[first], ", after ", keys[first - 1])};
    if (fingerprint(keys) != expected_)
      return {1, 0, "the output is in order, but does not hold the input's keys"};
    return {0, 0};
  }

 private:
  std::uint64_t expected_;
};

const auto registered = add_workload<Sort, Problem, Check>({
    .dwarf = "basics",
    .about = "a list of integers, in ascending order",
    .rate_unit = "Gkey/s",
    .params = {{.name = "n", .help = "keys", .most = longest_sequence, .generator = true},
               {.name = "keys",
                .help = "random over all 32 bits, from sixteen such values, or in reverse order",
                .fallback = std::string("uniform"),
                .choices = {"uniform", "few", "descending"},
                .generator = true}},
    .sizes = {.tiny = "n=7001", .small = "n=4194304", .medium = "n=67108864", .large = "n=268435456"},
    .awkward = {"n=1", "n=2", "n=2049", "n=6144", "n=12289 keys=few", "n=8191 keys=descending", "n=15360",
                "n=30721 keys=descending", "n=40960 keys=few", "n=70001"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::sort
