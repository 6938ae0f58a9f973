#include "dwarfs/sparse/cg/cg_input.hpp"

#include "common/base/text.hpp"
#include "common/mpi/routing.hpp"
#include "dwarfs/sparse/entry.hpp"
#include "dwarfs/sparse/matrix_input.hpp"
#include "inputs/data/entries.hpp"
#include "inputs/data/matrices.hpp"

namespace dwarfbench::cg {
namespace {

constexpr double tolerance_in_f32 = 1e-5;

// Looks for entries that no symmetric positive definite matrix has, and names them in the file's numbering.
template <class T> class Inspection {
 public:
  Inspection(const Csr<T>& a, const Dataset& file, const Group& group)
      : a_(a),
        file_(file),
        group_(group),
        first_id_(file.attributes.has("first_id") ? file.integer("first_id", 0, 1) : 0),
        diagonal_(sparse::diagonal_of(a)) {}

  // Assembly in floating point can leave the two sides a few roundings apart.
  void require_symmetry() const {
    require_of_pairs([&](Index row, const Mirror& other) {
      const double own = sparse::entry_at(a_, row - a_.owned.begin, other.row);
      if (std::abs(own - other.value) <= 8 * unit_roundoff<T> * std::abs(own)) return std::string();
      return cat("the matrix is not symmetric: entry ", place(other.row, row), " is ", exactly(other.value),
                 ", but ", place(row, other.row), " is ", exactly(own));
    });
  }

  void require_positive_diagonal() const {
    group_.together([&] {
      for (Index i = 0; i < diagonal_.size(); ++i) {
        if (diagonal_[i] >= std::numeric_limits<T>::min()) continue;
        const std::string entry =
            cat("diagonal entry ", place(a_.owned.begin + i, a_.owned.begin + i), " is ", diagonal_[i]);
        if (diagonal_[i] > 0) file_.fail(cat(entry, ", too small for ", precision_name<T>));
        fail(cat("the matrix is not positive definite: ", entry));
      }
    });
  }

  void require_positive_minors() const {
    require_of_pairs([&](Index row, const Mirror& other) {
      const double own = diagonal_[row - a_.owned.begin];
      if ((other.value / own) * (other.value / double{other.diagonal}) < 1) return std::string();
      return cat("the matrix is not positive definite: entry ", place(other.row, row), " is ", other.value,
                 ", and its square is not below the product of the diagonal entries ", other.diagonal,
                 " and ", own);
    });
  }

 private:
  // What an entry tells the owner of its column.
  struct Mirror {
    Column row;
    T value;
    T diagonal;
  };

  // Fails with the first fault that fault_of(column, entry) finds off the diagonal.
  template <class FaultOf> void require_of_pairs(FaultOf fault_of) const {
    std::pair<Index, Index> first{a_.rows, 0};
    std::string fault;
    const auto send = [&](Range rows, auto post) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        const Range entries = a_.entries_of(row - a_.owned.begin);
        for (Index i = entries.begin; i < entries.end; ++i) {
          if (a_.columns[i] != row)
            post(a_.columns[i],
                 Mirror{static_cast<Column>(row), a_.values[i], diagonal_[row - a_.owned.begin]});
        }
      }
    };
    route<Mirror>(group_, a_.rows, a_.owned, send, [&](Index column, const Mirror& entry) {
      const std::string found = fault_of(column, entry);
      if (found.empty()) return;
#pragma omp critical(first_fault)
      if (const std::pair here{column, Index{entry.row}}; here < first) first = here, fault = found;
    });
    group_.together([&] {
      if (!fault.empty()) fail(fault);
    });
  }

  static std::string exactly(double value) {
    return significant(value, std::numeric_limits<T>::digits10 + 1);
  }
  std::string place(Index row, Index col) const {
    return cat("(", row + first_id_, ", ", col + first_id_, ")");
  }
  [[noreturn]] void fail(const std::string& fault) const { file_.fail(fault + needs_definite); }

  const Csr<T>& a_;
  const Dataset& file_;
  const Group& group_;
  Index first_id_;
  Array<T> diagonal_;
};

template <class T> Array<T> row_sums(const Csr<T>& a) {
  return Array<T>::from(a.owned.size(), [&](Index row) {
    CompensatedSum sum;
    for (Index i = a.row_offsets[row]; i < a.row_offsets[row + 1]; ++i) sum.add(a.values[i]);
    return sum.value();
  });
}

// The array `b`; or of a file of its own, a matrix of one column, or the array `values`.
template <class T> Array<T> read_b(const Dataset& file, const Pattern& a, const Group& group) {
  const auto require_shape = [&](Index rows, Index cols) {
    if (cols != 1) file.fail(cat("b must be one column, but is ", rows, " x ", cols));
    if (rows != a.rows) file.fail(cat("b has ", rows, " elements, but the matrix has ", a.rows, " rows"));
  };
  if (!file.has("b") && holds_entries(file)) {
    const EntryCounts counts = count_entries(file, group);
    require_shape(counts.rows, counts.cols);
    return row_sums(read_csr<T>(file, a.owned, group));
  }
  const Dataset::Entry& entry = file.entry(file.has("values") && !file.has("b") ? "values" : "b");
  require_shape(entry.shape[0], entry.row_size());
  Array<T> b;
  group.together([&] { b = file.read<T>(entry.name, a.owned); });
  return b;
}

// The least |r| / |b| at which r.r, r.z and the square of that ratio still have all their digits in T.
template <class T> double least_goal(const Csr<T>& a, double norm_of_b, const Group& group) {
  const Array<T> diagonal = sparse::diagonal_of(a);
  const double largest =
      std::max(1.0, group.max_of(max_over(diagonal.size(), [&](Index i) { return diagonal[i]; })));
  return std::sqrt(std::numeric_limits<T>::min() / unit_roundoff<T>) *
         std::max(1.0, std::sqrt(largest) / norm_of_b);
}

}  // namespace

template <class T> System<T> make_system(Request& request) {
  const Dataset* file = request.files.empty() ? nullptr : request.files.data();
  if (const sparse::MatrixSize size = sparse::matrix_size(request);
      file != nullptr && size.rows != size.cols) {
    file->fail(cat("the matrix is not square, but ", static_cast<Index>(size.rows), " x ",
                   static_cast<Index>(size.cols), needs_definite));
  }
  const bool has_tolerance =
      request.given.has("tolerance") || (file != nullptr && file->attributes.has("tolerance"));
  if (sizeof(T) == 4 && !has_tolerance) request.params.set("tolerance", tolerance_in_f32);

  const double tolerance = request.params.real("tolerance");
  System<T> system{sparse::make_definite_matrix<T>(request),
                   {tolerance, request.params.integer("max_iterations")},
                   tolerance,
                   file != nullptr ? file->origin : "the generated matrix"};
  if (file != nullptr) {
    const Inspection<T> inspection(system.a, *file, *request.group);
    inspection.require_symmetry();
    inspection.require_positive_diagonal();
    inspection.require_positive_minors();
  }
  return system;
}

template <class T> RightSide<T> make_right_side(Request& request, System<T>& system) {
  const Group& group = *request.group;
  const bool in_file = request.files.size() > 1 || (!request.files.empty() && request.files[0].has("b"));
  if (in_file && !request.given.has("b")) request.params.set("b", "file");
  const bool from_file = request.params.text("b") == "file";
  if (from_file && !in_file)
    throw InputError(
        "b=file needs a second --input that holds a vector, or an array named 'b' beside the matrix");

  Array<T> b = from_file ? read_b<T>(request.files.back(), system.a, group) : row_sums(system.a);
  if (group.max_of(max_over(b.size(), [&](Index i) { return std::abs(b[i]); })) == 0) {
    if (from_file) request.files.back().fail("b is zero, so x is too, and there is nothing to solve");
    throw InputError(cat(system.origin,
                         ": the matrix is not positive definite: its rows add up to zero, so it is singular",
                         needs_definite));
  }
  const double least = least_goal(system.a, norm2_of(b, group), group);
  if (least > std::max(system.tolerance, unit_roundoff<T>))
    throw InputError(cat(system.origin, ": b is too small for ", precision_name<T>,
                         " beside this matrix: scale the system"));
  system.stopping.goal = std::max(system.tolerance, least);
  return {std::move(b)};
}

template System<float> make_system(Request&);
template System<double> make_system(Request&);
template RightSide<float> make_right_side(Request&, System<float>&);
template RightSide<double> make_right_side(Request&, System<double>&);

}  // namespace dwarfbench::cg
