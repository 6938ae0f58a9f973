#include "dwarfs/sparse/spmv/spmv.hpp"

#include "common/base/text.hpp"
#include "common/mpi/routing.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/sparse/spmv/spmv_matrix.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/generators/philox.hpp"

namespace dwarfbench::spmv {
namespace {

template <class T> Array<T> make_x(Request& request, Index size) {
  const bool in_file = !request.files.empty() && request.files[0].has("x");
  if (in_file && !request.given.has("x")) request.params.set("x", "file");

  const std::string& kind = request.params.text("x");
  const Range owned = request.group->share(size);
  const auto from = [&](auto element) {
    return Array<T>::from(owned.size(), [&](Index j) { return element(owned.begin + j); });
  };
  if (kind == "mod7") return from([](Index j) { return 1 + static_cast<double>(j % 7) / 8; });
  if (kind == "random")
    return from([random = RandomStream{request.seed, 1}](Index j) { return random.centred(j); });
  if (!in_file) throw InputError("x=file needs an --input that holds an array named 'x'");
  const Dataset& file = request.files[0];
  if (file.length("x") != size)
    file.fail(cat("'x' has ", file.length("x"), " elements, but the matrix has ", size, " columns"));
  Array<T> x;
  request.group->together([&] { x = file.read<T>("x", owned); });
  return x;
}

template <class T> struct Problem {
  Csr<T> shape;
  Source<T> operands;
  const Group& group;
  double stored;  // by all ranks

  // The matrix, and the vectors with the check's.
  static double bytes_needed(const Request& request) {
    const MatrixSize size = matrix_size(request);
    return sparse::matrix_bytes(request, sizeof(T)) +
           (size.rows * 56 + size.cols * sizeof(T)) / request.group->size();
  }

  explicit Problem(Request& request)
      : shape(make_matrix<T>(request)),
        operands{make_x<T>(request, shape.cols)},
        group(*request.group),
        stored(group.sum_of(static_cast<double>(shape.stored()))) {}

  Source<T> make_operands(Request& request) const { return {make_x<T>(request, shape.cols)}; }
  Image<T> make_output() const { return {Array<T>(shape.owned.size())}; }

  // CSR, and x and y once each.
  Work work() const {
    const double bytes = sparse::csr_bytes(static_cast<double>(shape.rows), stored, sizeof(T)) +
                         static_cast<double>(shape.rows + shape.cols) * sizeof(T);
    return {.flops = 2 * stored, .bytes = bytes, .items = 2 * stored};
  }

  Dataset to_dataset() const {
    Dataset dataset = csr_dataset(shape);
    dataset.borrow("x", operands.x);
    return dataset;
  }

  Values summarize(const Source<T>& /*in*/, const Image<T>& out) const {
    return {{"rows", shape.rows},
            {"cols", shape.cols},
            {"stored", static_cast<Index>(stored)},
            {"sum_y", sum_of(out.y, group)},
            {"norm2_y", norm2_of(out.y, group)}};
  }
};

// Every row against a compensated sum. The README explains the tolerance.
template <class T> class Check {
 public:
  Check(const Csr<T>& a, const Source<T>& in, const Group& group)
      : a_(&a), group_(&group), rows_(a.owned.size()) {
    // The factor of each entry comes from its owner, for a part of the rows at a time.
    constexpr double entries_at_once = 1 << 20;
    const auto parts =
        1 + static_cast<Index>(group.max_of(static_cast<double>(a.stored())) / entries_at_once);
    for (Index part = 0; part < parts; ++part) {
      const Range some = share_of(rows_.size(), part, parts);
      const Index first = a.row_offsets[some.begin];
      const Array<T> factors = look_up(
          group, a.cols, in.x, {a.columns.data() + first, a.columns.data() + a.row_offsets[some.end]});
#pragma omp parallel for schedule(dynamic, 64)
      for (Index i = some.begin; i < some.end; ++i)
        rows_[i] = expect(a.entries_of(i), factors.data() + (a.row_offsets[i] - first));
    }
    const double squares =
        sum_over(rows_.size(), [&](Index i) { return rows_[i].sum.high * rows_[i].sum.high; });
    rms_ = std::sqrt(group.sum_of(squares) / static_cast<double>(a.rows));
    if (!(group.max_of(max_over(rows_.size(), [&](Index i) { return rows_[i].scale; })) <
          checkable_limit<T>)) {
      throw InputError(cat("A x is too large for ", precision_name<T>));
    }
  }

  Verdict operator()(const Image<T>& out) const {
    WorstElement worst;
#pragma omp parallel for schedule(static) reduction(worst_of : worst)
    for (Index i = 0; i < rows_.size(); ++i) {
      const Row& row = rows_[i];
      const auto terms = static_cast<double>(a_->entries_of(i).size());
      const double certain = (terms + 1) * unit_roundoff<T> * row.scale;
      const double tolerance =
          std::min(certain, std::max(row.likely, 0.005 * rms_)) + terms * std::numeric_limits<T>::min();
      worst.consider_error(a_->owned.begin + i, std::abs(row.sum.minus({out.y[i]})), tolerance, row.scale,
                           out.y[i], row.sum.value());
    }
    return worst.verdict(*group_, "y");
  }

 private:
  struct Row {
    CompensatedSum sum;
    double scale;   // the sum of the terms' sizes
    double likely;  // a bound for roundings that do not conspire
  };

  Row expect(Range entries, const T* factors) const {
    Row row{};
    double squares = 0;
    double peak = 0;
    for (Index i = entries.begin; i < entries.end; ++i) {
      const double value = a_->values[i];
      const double factor = factors[i - entries.begin];
      row.sum.add_product(value, factor);
      row.scale += std::abs(value * factor);
      squares += (value * factor) * (value * factor);
      peak = std::max(peak, std::abs(row.sum.high));
    }
    const auto terms = static_cast<double>(entries.size());
    const double spread = std::sqrt(squares);
    const double drift = std::max(0.0, peak - 5 * spread);
    row.likely = unit_roundoff<T> * (3 * std::sqrt(terms) * std::max(spread, peak) + terms / 2 * drift);
    return row;
  }

  const Csr<T>* a_;
  const Group* group_;
  Array<Row> rows_;
  double rms_ = 0;
};

const auto registered = add_workload<Spmv, Problem, Check>({
    .dwarf = "sparse",
    .about = "sparse matrix times vector, y = A x",
    .rate_unit = "GFLOP/s",
    .params = sparse::matrix_params(
        {{.name = "x", .help = "the vector", .fallback = "random", .choices = {"random", "mod7", "file"}}}),
    .sizes = sparse::matrix_sizes(),
    .awkward = {"n=1", "n=2 x=mod7", "n=23", "matrix=kronecker scale=1", "matrix=kronecker scale=13",
                "matrix=banded n=33 bandwidth=0", "matrix=banded n=2503 bandwidth=2100",
                "matrix=uniform n=10007 degree=1", "matrix=uniform n=257 degree=40",
                "matrix=uniform n=5003 degree=0", "matrix=uniform n=70001 degree=2"},
    .settle = sparse::settle_matrix,
    .grow = sparse::grow_matrix,
});

}  // namespace
}  // namespace dwarfbench::spmv
