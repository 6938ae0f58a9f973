#include "dwarfs/dense/gemm/gemm.hpp"

#include "common/base/text.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/dense/gemm/gemm_check.hpp"
#include "dwarfs/dense/gemm/process_grid.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/generators/dense.hpp"

namespace dwarfbench::gemm {
namespace {

std::vector<DenseSource> sources_of(const Request& request) {
  return DenseSource::find(request.files, {"a", "b"});
}

template <class T> Dense<T> read_factor(const DenseSource& source, Range rows) {
  Dense<SumOf<T>> wide = source.read<SumOf<T>>(rows);
  if constexpr (std::is_same_v<T, Bf16>) {
    auto narrow = Array<T>::from(wide.values.size(), [&](Index i) { return wide.values[i]; });
    if (std::ranges::any_of(narrow, [](float value) { return std::isinf(value); }))
      source.file().fail("a value is too large for bf16");
    return {wide.rows, wide.cols, rows, std::move(narrow)};
  } else {
    return wide;
  }
}

// Files have no bf16, so it is stored as the f32 of the same value.
template <class T> void add_factor(Dataset& dataset, const char* name, const Dense<T>& factor) {
  const auto fetch = [&factor](Range rows, void* to) {
    std::copy_n(&factor.view()(rows.begin, 0), rows.size() * factor.cols, static_cast<SumOf<T>*>(to));
  };
  if constexpr (std::is_same_v<T, Bf16>) {
    dataset.add({name, ElementType::f32, {factor.owned.size(), factor.cols}, fetch});
  } else {
    borrow_dense(dataset, name, factor);
  }
}

Dimensions dimensions_of(const Request& request) {
  const Values& params = request.params;
  if (request.files.empty()) return {params.integer("m"), params.integer("n"), params.integer("k")};
  const auto sources = sources_of(request);
  const DenseSource& a = sources[0];
  const DenseSource& b = sources[1];
  if (a.cols() != b.rows()) b.file().fail(cat("A has ", a.cols(), " columns, but B has ", b.rows(), " rows"));
  return {a.rows(), b.cols(), a.cols()};
}

template <class T> Work work_of(const Dimensions& shape) {
  const auto m = static_cast<double>(shape.m);
  const auto n = static_cast<double>(shape.n);
  const auto k = static_cast<double>(shape.k);
  return {.flops = 2 * m * n * k,
          .bytes = (m * k + k * n) * sizeof(T) + m * n * sizeof(SumOf<T>),
          .items = 2 * m * n * k};
}

double area(const Block& block) {
  return static_cast<double>(block.rows.size()) * static_cast<double>(block.cols.size());
}

// A rank's block of C, the panels that it keeps, and two of each factor that arrive.
double elements_in_summa(const Dimensions& shape, const Group& group) {
  const ProcessGrid grid(shape, group.size());
  double elements = area(grid.block_of_c(group.rank()));
  for (const Factor factor : {Factor::a, Factor::b}) {
    int arriving = 0;
    for (Index number = 0; number < grid.panels(); ++number) {
      const auto [block, owner] = grid.panel(factor, number, group.rank());
      if (owner == group.rank() || ++arriving <= 2) elements += area(block);
    }
  }
  return elements;
}

template <class T> struct Problem {
  Dimensions shape;
  Factors<T> operands;
  const Group& group;

  static double bytes_needed(const Request& request) {
    const Dimensions shape = dimensions_of(request);
    const Group& group = *request.group;
    const Range rows = group.share(shape.m);
    const Range depth = group.share(shape.k);
    const double elements = area({rows, {0, shape.k + shape.n}}) + area({depth, {0, shape.n}}) +
                            (group.size() > 1 ? elements_in_summa(shape, group) : 0);
    // The CPU's variants widen bf16 factors, so those take both sizes. C is counted as if it did too.
    const std::size_t element_bytes = sizeof(SumOf<T>) + (std::is_same_v<T, Bf16> ? sizeof(T) : 0);
    return elements * static_cast<double>(element_bytes) + Check<T>::bytes_needed(shape, group);
  }

  explicit Problem(Request& request) : shape(dimensions_of(request)), group(*request.group) {
    const Range rows = group.share(shape.m);
    const Range depth = group.share(shape.k);
    if (request.files.empty()) {
      operands = {random_dense<T>(shape.m, shape.k, rows, {request.seed, 0}),
                  random_dense<T>(shape.k, shape.n, depth, {request.seed, 1})};
    } else {
      const auto sources = sources_of(request);
      operands = {read_factor<T>(sources[0], rows), read_factor<T>(sources[1], depth)};
      request.params = {{"m", shape.m}, {"n", shape.n}, {"k", shape.k}};
    }
  }

  Product<T> make_output() const { return {{shape.m, shape.n, operands.a.owned}}; }
  Work work() const { return work_of<T>(shape); }

  Dataset to_dataset() const {
    Dataset dataset;
    add_factor(dataset, "a", operands.a);
    add_factor(dataset, "b", operands.b);
    return dataset;
  }

  Values summarize(const Factors<T>& /*in*/, const Product<T>& out) const {
    return {{"sum_c", sum_of(out.c.values, group)}, {"norm2_c", norm2_of(out.c.values, group)}};
  }
};

// Whichever of m and k is not set follows n, so that n alone means square.
void settle(Values& params, const Values& given) {
  for (const char* side : {"m", "k"}) {
    if (given.has("n") && !given.has(side)) params.set(side, given.integer("n"));
  }
}

void grow(Values& params, int ranks) {
  for (const char* side : {"m", "n", "k"})
    params.set(side, static_cast<Index>(std::round(params.real(side) * std::cbrt(ranks))));
}

const auto registered = add_workload<Gemm, Problem, Check>({
    .dwarf = "dense",
    .about = "dense matrix product, C = A B",
    .rate_unit = "GFLOP/s",
    .params = {{.name = "m", .help = "rows of A and C; default: n", .generator = true},
               {.name = "n", .help = "columns of B and C; alone, it means square", .generator = true},
               {.name = "k", .help = "columns of A and rows of B; default: n", .generator = true}},
    .sizes = {.tiny = "m=67 n=131 k=45",
              .small = "m=1024 n=1024 k=1024",
              .medium = "m=4096 n=4096 k=4096",
              .large = "m=8192 n=8192 k=8192"},
    .awkward = {"n=1", "m=35 n=79 k=19", "m=1 n=257 k=131", "m=257 n=1 k=7", "m=129 n=127 k=1", "n=128",
                "m=255 n=513 k=401", "m=3 n=5 k=20011", "m=1409 n=1535 k=49", "m=2177 n=4111 k=330"},
    .files = 2,
    .reads_tables = true,
    .settle = settle,
    .grow = grow,
});

}  // namespace
}  // namespace dwarfbench::gemm
