#include "dwarfs/sparse/spmv/spmv.hpp"

#include "common/base/text.hpp"
#include "common/mpi/ghosts.hpp"
#include "common/workload/workload.hpp"
#include "dwarfs/sparse/spmv/spmv_matrix.hpp"
#include "inputs/data/matrices.hpp"
#include "inputs/generators/kronecker.hpp"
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

  // The matrix, the copy that building or converting it takes, and the vectors with the check's. A rank among
  // others also has its rows renumbered, its ghosts, and as many entries of x to send.
  static double bytes_needed(const Request& request) {
    const MatrixSize size = matrix_size(request);
    const double ranks = request.group->size();
    const double entry_bytes = sizeof(T) + sizeof(Column);
    const double while_reading = request.files.empty() ? 0 : 40;
    const double share =
        (size.entries * (2 * entry_bytes + while_reading) + size.rows * 56 + size.cols * sizeof(T)) / ranks;
    if (ranks == 1) return share;
    const double ghosts = std::min({size.cols - size.cols / ranks, size.entries / ranks, 2 * size.reach});
    return share + (size.entries / ranks + 2 * ghosts) * entry_bytes + Ghosts::bytes_for(size.cols);
  }

  explicit Problem(Request& request)
      : shape(make_matrix<T>(request)),
        operands{make_x<T>(request, shape.cols)},
        group(*request.group),
        stored(group.sum_of(static_cast<double>(shape.stored()))) {}

  Source<T> make_operands(Request& request) const { return {make_x<T>(request, shape.cols)}; }
  Image<T> make_output() const { return {Array<T>(shape.owned.size())}; }

  // CSR with the narrowest offsets that would do, and x and y once each.
  Work work() const {
    const double offset_bytes = stored <= most_columns ? 4 : 8;
    const double bytes = stored * (sizeof(T) + sizeof(Column)) +
                         static_cast<double>(shape.rows + 1) * offset_bytes +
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

// A size gives the stencil's side. The other matrices that take n get as many rows as that stencil has.
void settle(Values& params, const Values& given) {
  const Index n = params.integer("n");
  if (params.text("matrix") != "stencil27" && !given.has("n")) params.set("n", n * n * n);
}

void grow(Values& params, int ranks) {
  const std::string& kind = params.text("matrix");
  if (kind == "kronecker") {
    params.set("scale", params.integer("scale") + Index{std::lround(std::log2(ranks))});
  } else {
    params.set("n", Index{std::lround(params.real("n") * (kind == "stencil27" ? std::cbrt(ranks) : ranks))});
  }
}

const auto registered = add_workload<Spmv, Problem, Check>({
    .dwarf = "sparse",
    .about = "sparse matrix times vector, y = A x",
    .rate_unit = "GFLOP/s",
    .params =
        {{.name = "matrix",
          .help = "the generator",
          .fallback = "stencil27",
          .choices = {"stencil27", "kronecker", "banded", "uniform"},
          .generator = true},
         {.name = "n",
          .help = "the stencil's side, or the others' rows",
          .generator = true,
          .only_with = "matrix=stencil27,banded,uniform"},
         {.name = "scale",
          .help = "2^scale rows",
          .most = Kronecker::largest_scale,
          .generator = true,
          .only_with = "matrix=kronecker"},
         {.name = "bandwidth",
          .help = "diagonals on each side of the main one",
          .fallback = Index{13},
          .least = 0,
          .generator = true,
          .only_with = "matrix=banded"},
         {.name = "degree",
          .help = "the mean length of a row",
          .fallback = Index{16},
          .least = 0,
          .most = 1e9,
          .generator = true,
          .only_with = "matrix=uniform"},
         {.name = "x", .help = "the vector", .fallback = "random", .choices = {"random", "mod7", "file"}}},
    .sizes = {.tiny = "n=7 scale=8",
              .small = "n=64 scale=17",
              .medium = "n=128 scale=20",
              .large = "n=160 scale=22"},
    .awkward = {"n=1", "n=2 x=mod7", "n=23", "matrix=kronecker scale=1", "matrix=kronecker scale=13",
                "matrix=banded n=33 bandwidth=0", "matrix=banded n=2503 bandwidth=2100",
                "matrix=uniform n=10007 degree=1", "matrix=uniform n=257 degree=40",
                "matrix=uniform n=5003 degree=0", "matrix=uniform n=70001 degree=2"},
    .settle = settle,
    .grow = grow,
});

}  // namespace
}  // namespace dwarfbench::spmv
