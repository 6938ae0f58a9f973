#include "dwarfs/basics/reduce/reduce.hpp"

#include <algorithm>

#include "common/workload/workload.hpp"
#include "dwarfs/basics/sequence_input.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::reduce {
namespace {

constexpr double largest_term = 1000;

// The attribute outlives an edit of the file, so terms that plainly belie it get the usual tolerance.
template <class T> bool is_exact(const Dataset& file, const Array<T>& terms) {
  const auto is_small_and_whole = [](T term) {
    return std::abs(term) <= largest_term && term == std::trunc(term);
  };
  return file.attributes.has("exact") && file.integer("exact", 0, 1) == 1 &&
         std::ranges::all_of(terms, is_small_and_whole) && std::abs(sum_of(terms, one_process)) < 0x1p24;
}

// Whole numbers, never zero, of either sign. The sum of any part of them is a random walk that stays ten
// standard deviations below 2^24, so even f32 adds them exactly, in any order.
template <class T> Terms<T> make_terms(Request& request) {
  const double walk = std::sqrt(static_cast<double>(sequence_length(request)));
  const auto largest = static_cast<std::uint64_t>(std::min(largest_term, 0x1p24 / (6 * walk)));
  Terms<T> terms{make_sequence<T>(request, [&](Index i) {
    const std::uint64_t bits = RandomStream{request.seed, 0}.bits(i);
    return static_cast<double>(1 + (bits >> 1) % largest) * (bits % 2 == 0 ? 1 : -1);
  })};
  terms.exact = request.files.empty() || is_exact(request.files[0], terms.values);
  return terms;
}

template <class T> struct Problem {
  Terms<T> operands;
  Lengths shape{operands.values.size(), 1};

  static double bytes_needed(const Request& request) {
    return static_cast<double>(sequence_length(request)) * sizeof(T);
  }

  explicit Problem(Request& request) : operands(make_terms<T>(request)) {}

  Sequence<T> make_output() const { return {Array<T>(1)}; }

  Work work() const {
    const auto n = static_cast<double>(shape.in);
    return {.flops = n, .bytes = n * sizeof(T), .items = n};
  }

  Dataset to_dataset() const {
    Dataset dataset = sequence_dataset(operands);
    dataset.attributes.set("exact", Index{operands.exact ? 1 : 0});
    return dataset;
  }

  Values summarize(const Terms<T>& /*in*/, const Sequence<T>& out) const {
    return {{"sum", static_cast<double>(out.values[0])}};
  }
};

template <class T> class Check {
 public:
  Check(const Lengths& lengths, const Terms<T>& in, const Group& group)
      : group_(&group), expected_(sum_of(in.values, group)) {
    size_ = sum_over(lengths.in, [&](Index i) -> double { return std::abs(in.values[i]); });
    if (!(size_ < checkable_limit<T>)) throw InputError(cat("the sum could overflow ", precision_name<T>));

    // A term goes through a chain of additions, and each rounds a partial sum that is at most `size_`.
    const double chain =
        std::min(static_cast<double>(lengths.in), 96 + static_cast<double>(lengths.in) / 32768);
    tolerance_ = in.exact ? 0 : chain * unit_roundoff<T> * size_;
  }

  Verdict operator()(const Sequence<T>& out) const {
    WorstElement worst;
    worst.consider(0, out.values[0], expected_, tolerance_, size_);
    Verdict verdict = worst.verdict(*group_, "values");
    if (tolerance_ > 0.01 * std::abs(expected_))
      verdict.note = "the terms cancel, so rounding is allowed 1% of the sum or more";
    return verdict;
  }

 private:
  const Group* group_;
  double expected_;
  double size_;
  double tolerance_;
};

const auto registered = add_workload<Reduce, Problem, Check>({
    .dwarf = "basics",
    .about = "the sum of a list of numbers",
    .rate_unit = "Gitem/s",
    .params = {{.name = "n", .help = "terms", .most = longest_sequence, .generator = true}},
    .sizes = {.tiny = "n=5003", .small = "n=4194304", .medium = "n=67108864", .large = "n=268435456"},
    .awkward = {"n=1", "n=2", "n=255", "n=257", "n=4096", "n=65537", "n=300007"},
    .reads_tables = true,
});

}  // namespace
}  // namespace dwarfbench::reduce
