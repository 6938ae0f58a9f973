#include "dwarfs/sparse/cg/cg_plain.hpp"

#include "common/mpi/routing.hpp"
#include "dwarfs/sparse/entry.hpp"

namespace dwarfbench::cg {
namespace {

constexpr Index worth_threads = 4096;  // rows

// Plus or minus about `size`, by a hash of the element and of the occasion: the same on any count of ranks.
struct Noise {
  double size;
  std::uint64_t occasion = 0;

  double at(Index element) const {
    std::uint64_t bits = (static_cast<std::uint64_t>(element) + (occasion << 32)) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 29)) * 0xD2511F53CD9E8D57;
    const double fraction = static_cast<double>((bits >> 40) & 0xffff) * 0x1p-16;
    return size * (static_cast<double>(bits >> 63) * 2 - 1) * (0.75 + fraction / 2);
  }
  Noise next() { return {size, ++occasion}; }
};

}  // namespace

template <class T> PlainSolver<T>::PlainSolver(const Csr<T>& a, const Group& group) : a_(&a), group_(&group) {
  if (group.size() == 1) return;
  ByRank<Column> touched(1);
  std::ranges::copy_if(a.columns, std::back_inserter(touched[0]),
                       [&](Column j) { return !a.owned.contains(j); });
  foreign_ = sorted_union(std::move(touched));
  places_ = Array<Column>::from(a.stored(), [&](Index i) {
    const Column j = a.columns[i];
    return a.owned.contains(j) ? j - a.owned.begin
                               : a.owned.size() + (std::ranges::lower_bound(foreign_, j) - foreign_.begin());
  });
}

template <class T> template <class Use> void PlainSolver<T>::for_each_row(const Vector& x, Use use) const {
  const bool alone = group_->size() == 1;
  const Index rows = x.size();
  Vector joined;
  if (!alone) {
    const Vector theirs = look_up(*group_, a_->cols, x, foreign_);
    joined = Vector::from(rows + theirs.size(), [&](Index j) { return j < rows ? x[j] : theirs[j - rows]; });
  }
  const double* elements = alone ? x.data() : joined.data();
  const Column* places = alone ? a_->columns.data() : places_.data();
#pragma omp parallel for schedule(dynamic, 1024) if (rows > worth_threads)
  for (Index row = 0; row < rows; ++row) use(row, [=](Index entry) { return elements[places[entry]]; });
}

template <class T> void PlainSolver<T>::multiply(const Vector& x, Vector& product, Vector& sizes) const {
  for_each_row(x, [&](Index row, auto factor) {
    double sum = 0;
    double size = 0;
    for (Index i = a_->row_offsets[row]; i < a_->row_offsets[row + 1]; ++i) {
      const double term = a_->values[i] * factor(i);
      sum += term;
      size += std::abs(term);
    }
    product[row] = sum;
    sizes[row] = size;
  });
}

template <class T> Vector PlainSolver<T>::residual(const Vector& b, const Vector& x) const {
  Vector r(b.size());
  for_each_row(x, [&](Index row, auto factor) {
    CompensatedSum sum{b[row]};
    for (Index i = a_->row_offsets[row]; i < a_->row_offsets[row + 1]; ++i)
      sum.add_product(-a_->values[i], factor(i));
    r[row] = sum.value();
  });
  return r;
}

template <class T>
Course PlainSolver<T>::solve(const Vector& b, Stopping stopping, double noise, Index least_iterations) const {
  const Index n = b.size();
  const Index first = a_->owned.begin;
  const Array<T> diagonal = sparse::diagonal_of(*a_);
  const auto terms_of = [&](Index row) { return static_cast<double>(a_->entries_of(row).size()); };
  const auto total = [&](auto term) { return group_->sum_of(sum_over(n, term)); };

  Course course{.x = Vector(n, 0)};
  Noise source{noise};
  const auto noisy_dot = [&](const Vector& u, const Vector& v) {
    const double sum = dot(u, v);
    course.largest = std::isfinite(sum) ? std::max(course.largest, std::abs(sum)) : HUGE_VAL;
    return sum * (1 + std::sqrt(static_cast<double>(a_->rows)) * source.next().at(0));
  };
  const auto assign = [&](Vector& to, auto element) {
    const Noise push = source.next();
#pragma omp parallel for schedule(static) if (n > worth_threads)
    for (Index i = 0; i < n; ++i) to[i] = element(i) * (1 + push.at(first + i));
  };

  Vector r = widened(b);
  Vector z(n), p(n, 0), q(n), sizes(n);
  const double norm_of_b = std::sqrt(noisy_dot(b, b));
  double last_rz = HUGE_VAL;
  for (Index k = 1; k <= stopping.max_iterations; ++k) {
    assign(z, [&](Index i) { return r[i] / diagonal[i]; });
    const double rz = noisy_dot(r, z);
    assign(p, [&, beta = rz / last_rz](Index i) { return z[i] + beta * p[i]; });
    multiply(p, q, sizes);
    if (noise > 0) {
      assign(q, [&, push = source.next()](Index i) {
        return q[i] + std::sqrt(terms_of(i)) * sizes[i] * push.at(first + i);
      });
    }
    const double pq = noisy_dot(p, q);
    const double least_pq =
        noise > 0 ? 0 : 4 * unit_roundoff<double> * total([&](Index i) { return std::abs(p[i]) * sizes[i]; });
    course.broke_down = course.broke_down || !(pq > least_pq);
    if (course.broke_down && noise == 0) break;

    const double alpha = rz / pq;
    assign(course.x, [&](Index i) { return course.x[i] + alpha * p[i]; });
    // A difference that cancels to nothing is luck, which a variant may not have.
    assign(r, [&, push = source.next()](Index i) { return r[i] - alpha * q[i] + r[i] * push.at(first + i); });
    last_rz = rz;

    const double residual = std::sqrt(noisy_dot(r, r)) / norm_of_b;
    course.residual.push_back(residual);
    course.gain.push_back(course.gain.back() + alpha * rz);
    course.step.push_back(group_->max_of(max_over(n, [&](Index i) { return std::abs(alpha * p[i]); })));
    course.rounded += residual + std::sqrt(total([&](Index i) {
                        const double size = (terms_of(i) + 2) * alpha * sizes[i] / norm_of_b;
                        return size * size;
                      }));
    if (!(residual > (k < least_iterations ? 0 : stopping.goal))) break;
  }
  return course;
}

template class PlainSolver<float>;
template class PlainSolver<double>;

}  // namespace dwarfbench::cg
